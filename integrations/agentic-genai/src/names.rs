//! Tool names in the form that every provider allows: `[A-Za-z_][A-Za-z0-9_-]{0,63}`.

use std::collections::BTreeMap;

use agentic_core::snapshot::ToolContract;

const LENGTH: usize = 64;

/// Each tool's own name by its name on the wire. It depends on the set of tools alone, so every
/// process finds the same one.
pub(crate) struct Names(BTreeMap<String, String>);

pub(crate) fn allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

fn legal(name: &str) -> String {
    let lead = (!name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')).then_some('_');
    lead.into_iter().chain(name.chars().map(|c| if allowed(c) { c } else { '_' })).take(LENGTH).collect()
}

impl Names {
    pub fn new(tools: &[ToolContract]) -> Self {
        let mut own: Vec<&str> = tools.iter().map(|tool| tool.name.as_str()).collect();
        // Legal names choose first, so that none of them comes to mean another tool.
        own.sort_by_cached_key(|&name| (legal(name) != name, name));
        let mut names = Self(BTreeMap::new());
        for name in own {
            names.0.insert(names.wire(name), name.into());
        }
        names
    }

    /// A name that is no tool's gets one that is no tool's either.
    pub fn wire(&self, own: &str) -> String {
        let stem = legal(own);
        let mut wire = stem.clone();
        let mut number = 1;
        while self.own(&wire).is_some_and(|holder| holder != own) {
            number += 1;
            let suffix = format!("_{number}");
            wire = format!("{stem:.room$}{suffix}", room = LENGTH - suffix.len());
        }
        wire
    }

    pub fn own(&self, wire: &str) -> Option<&str> {
        self.0.get(wire).map(String::as_str)
    }
}
