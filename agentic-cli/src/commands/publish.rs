//! `check` and `apply`.

use agentic_runtime::definitions::{Applied, ApplyEffect};
use serde_json::json;

use crate::arguments::Options;
use crate::outcome::{Exit, Outcome};
use crate::project::Project;
use crate::view;

pub async fn check(options: &Options) -> Outcome {
    let proved = Project::load(options)?.check().await?;
    if options.json {
        let definitions: Vec<_> = proved.iter().map(|it| json!({"kind": it.kind, "name": it.name})).collect();
        view::json(&json!({"definitions": definitions, "diagnostics": []}));
    } else {
        view::say(format!("No mistakes in {}.", view::count(proved.len(), "definition")));
    }
    Ok(Exit::Done)
}

pub async fn apply(options: &Options) -> Outcome {
    let (_, applied) = Project::load(options)?.apply().await?;
    if options.json {
        view::json(&json!({"definitions": applied}));
    } else {
        changes(&applied).for_each(view::say);
        view::say(format!(
            "{} of {} changed.",
            changes(&applied).count(),
            view::count(applied.len(), "definition")
        ));
    }
    Ok(Exit::Done)
}

pub fn changes(applied: &[Applied]) -> impl Iterator<Item = String> {
    let changed = applied.iter().filter(|it| it.effect != ApplyEffect::Unchanged);
    changed.map(|it| format!("{} {} {}", it.effect, it.kind, view::plain(&it.name)))
}
