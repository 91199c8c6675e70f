//! Reading users' files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use agentic_runtime::Document;
use agentic_runtime::core::diagnostic::Code;
use agentic_runtime::core::json;
use agentic_runtime::core::limits::DOCUMENT_BYTES;
use agentic_runtime::definitions::decode_text;
use serde_json::Value;
use walkdir::WalkDir;

use super::Problem;
use crate::outcome::{Failure, Outcome};

pub struct File {
    /// As the user would type it from where they are.
    pub path: PathBuf,
    pub document: Document,
}

/// Reads one byte past the limit at most, which is enough to refuse it.
fn bounded(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(DOCUMENT_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

impl File {
    pub fn read(folder: &Path, relative: &Path) -> Result<Self, Box<Problem>> {
        let path = if folder == Path::new(".") { relative.to_owned() } else { folder.join(relative) };
        let bytes = std::fs::File::open(&path).and_then(bounded);
        let bytes = bytes.map_err(|error| {
            Problem::of_file(&path, Code::Syntax, format!("cannot read the file: {error}"))
        })?;
        match Document::parse(&bytes) {
            Ok(document) => Ok(Self { path, document }),
            Err(error) => {
                Err(Problem::of_syntax(&path, &decode_text(&bytes).unwrap_or_default(), error).into())
            }
        }
    }
}

/// Every definition file, by name. Hidden ones are editors' and archivers' leavings.
pub fn definitions(folder: &Path) -> Vec<Result<File, Box<Problem>>> {
    let top = folder.join("definitions");
    if !top.exists() {
        return Vec::new();
    }
    let walk =
        WalkDir::new(&top).follow_links(true).sort_by(|a, b| a.file_name().cmp(b.file_name())).into_iter();
    let hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let wanted = |path: &Path| {
        path.extension()
            .is_some_and(|it| ["yaml", "yml", "json"].iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    let read = |entry: Result<walkdir::DirEntry, walkdir::Error>| match entry {
        Ok(entry) if entry.file_type().is_file() && wanted(entry.path()) => {
            Some(File::read(folder, entry.path().strip_prefix(folder).unwrap_or(entry.path())))
        }
        Err(error) if !error.path().is_some_and(hidden) => {
            Some(Err(Problem::of_file(error.path().unwrap_or(&top), Code::Syntax, error.to_string()).into()))
        }
        _ => None,
    };
    walk.filter_entry(|entry| !hidden(entry.path())).filter_map(read).collect()
}

/// Reads a JSON file, or standard input for `-`. It is strict JSON, since YAML would read `{"n": 1,000}` as two keys.
pub fn read_json(path: &Path) -> Outcome<Value> {
    let (name, bytes) = match path.to_str() {
        Some("-") => ("standard input".to_owned(), bounded(io::stdin())),
        _ => (format!("`{}`", path.display()), std::fs::File::open(path).and_then(bounded)),
    };
    let refuse = |why: String| Failure::refused("invalid_input", why);
    let inline = path.to_str().is_some_and(|text| text.starts_with('{'));
    let hint = if inline { "; this option takes a file, or - for standard input" } else { "" };
    let bytes = bytes.map_err(|error| refuse(format!("cannot read {name}: {error}{hint}")))?;
    let text = decode_text(&bytes).map_err(|error| refuse(format!("{name}: {error}")))?;
    let value = json::parse(&text).map_err(|error| refuse(format!("{name} is not JSON: {error}")))?;
    // serde_json keeps the last of two equal keys, where a person may have read the first.
    match Document::parse(&bytes) {
        Err(error) if error.code == Code::Duplicate => Err(refuse(format!("{name}: {error}"))),
        _ => Ok(value),
    }
}
