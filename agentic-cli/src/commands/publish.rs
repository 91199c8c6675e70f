//! `check` and `apply`.

use agentic_runtime::definitions::{Applied, ApplyEffect};
use serde_json::json;

use crate::arguments::Options;
use crate::outcome::{Exit, Outcome};
use crate::project::{Project, Published};
use crate::view;

pub async fn check(options: &Options) -> Outcome {
    let mut project = Project::load(options)?;
    project.require_keys();
    let proved = project.check().await?;
    if options.json {
        let definitions: Vec<_> = proved.iter().map(|it| json!({"kind": it.kind, "name": it.name})).collect();
        view::json(&json!({"definitions": definitions, "diagnostics": []}));
    } else {
        view::say(format!("No mistakes in {}.", view::count(proved.len(), "definition")));
    }
    Ok(Exit::Done)
}

pub async fn apply(options: &Options) -> Outcome {
    let (_, published) = Project::load(options)?.apply().await?;
    if options.json {
        view::json(
            &json!({"definitions": published.definitions, "policy_changed": published.policy_changed, "triggers_changed": published.triggers_changed}),
        );
    } else {
        changes(&published).for_each(view::say);
        view::say(format!(
            "{} of {} changed.",
            changed(&published).count(),
            view::count(published.definitions.len(), "definition")
        ));
    }
    Ok(Exit::Done)
}

fn changed(published: &Published) -> impl Iterator<Item = &Applied> {
    published.definitions.iter().filter(|it| it.effect != ApplyEffect::Unchanged)
}

pub fn changes(published: &Published) -> impl Iterator<Item = String> {
    let definitions =
        changed(published).map(|it| format!("{} {} {}", it.effect, it.kind, view::plain(&it.name)));
    (definitions.chain(published.policy_changed.then(|| "replaced the policy".into())))
        .chain(published.triggers_changed.then(|| "replaced the triggers".into()))
}
