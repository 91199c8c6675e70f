//! `init` and `completions`.

use std::fs;
use std::io::Write;

use clap::CommandFactory;
use serde_json::json;

use crate::arguments::{Arguments, Options};
use crate::outcome::{Exit, Failure, Outcome};
use crate::view;

macro_rules! starter {
    ($($path:literal),+) => { [$(($path, include_str!(concat!("../../starter/", $path)))),+] };
}

const STARTER: [(&str, &str); 4] =
    starter!("agentic.yaml", "definitions/hello.yaml", "schemas/project.json", "schemas/definition.json");

pub fn init(options: &Options) -> Outcome {
    let files = STARTER.map(|(path, text)| (options.folder.join(path), text));
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let message =
            format!("`{}` exists, so nothing was written; name a new folder with -C", taken.display());
        return Err(Failure::refused("exists", message));
    }
    for (path, text) in files {
        let written = (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::File::create_new(&path)?.write_all(text.as_bytes()));
        written
            .map_err(|error| Failure::failed("io", format!("cannot write `{}`: {error}", path.display())))?;
    }
    let paths = STARTER.map(|(path, _)| path);
    if options.json {
        view::json(&json!({ "files": paths }));
    } else {
        view::say(format!("Wrote {}.\nIn that folder, try `agentic run hello`.", paths.join(", ")));
    }
    Ok(Exit::Done)
}

pub fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "agentic", &mut script);
    view::say(String::from_utf8_lossy(&script).trim_end());
    Ok(Exit::Done)
}
