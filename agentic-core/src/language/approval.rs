//! `approval` nodes, and who may decide one.

use std::collections::BTreeMap;

use super::{NodeIndex, Template};
use crate::diagnostic::{Code, Diagnostic};
use crate::reader::{Field, Mapping};
use crate::{limits, schema::Schema};

/// An `approval` node.
#[derive(Clone, Debug, PartialEq)]
pub struct Approval {
    /// What the person allows.
    pub action: String,
    /// A fixed line for the person to read.
    pub summary: String,
    /// The facts that the person judges.
    pub input: Template,
    /// How long the person has.
    pub ttl_s: u64,
    /// The keys of the input that the person may replace, and with what. With any, the node has an output.
    pub editable: BTreeMap<String, Schema>,
    /// Who the person may be.
    pub eligibility: Eligibility,
    /// What runs on a rejection, after which the workflow ends.
    pub on_reject: Option<NodeIndex>,
    /// The same, for when nobody decides in time.
    pub on_expire: Option<NodeIndex>,
}

/// What an approval node or a rule asks of whoever decides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Eligibility {
    /// A scope that they need, on top of the usual ones.
    pub approver_scope: Option<String>,
    /// Whether they may be the actor who started the run's tree.
    pub allow_self: bool,
}

impl Approval {
    pub(super) fn read(map: &Mapping<'_>, [on_reject, on_expire]: [Option<NodeIndex>; 2]) -> Option<Self> {
        let action = map.required("action").and_then(|it| it.name());
        let summary = map.optional("summary").and_then(|it| it.text()).unwrap_or_default().to_owned();
        let input = Template::read_under(map, "input").unwrap_or_default();
        let ttl_s = map.required("ttl_s").and_then(|it| it.whole(1..=limits::DURATION_SECONDS));
        let eligibility = Eligibility::read(map);
        let editable =
            map.optional("editable").map_or(Some(BTreeMap::new()), |it| read_editable(&it, &input))?;
        let action = action?.to_owned();
        Some(Self { action, summary, input, ttl_s: ttl_s?, editable, eligibility, on_reject, on_expire })
    }

    /// Its `on_reject` and `on_expire`.
    pub fn handlers(&self) -> impl Iterator<Item = NodeIndex> {
        self.on_reject.into_iter().chain(self.on_expire)
    }
}

fn read_editable(field: &Field<'_>, input: &Template) -> Option<BTreeMap<String, Schema>> {
    let read = |(key, schema): (&str, Field<'_>)| {
        if let Template::Map(shown) = input
            && !shown.contains_key(key)
        {
            field.report.add(|| {
                Diagnostic::new(Code::UnknownKey, &schema.path, format!("`input` has no key `{key}`"))
                    .suggest(key, shown.keys().map(String::as_str))
            });
        }
        Some((key.to_owned(), Schema::read(&schema)?))
    };
    match Vec::from_iter(field.entries()?.iter().map(read)) {
        none if none.is_empty() => field.refuse(Code::InvalidValue, "`editable` needs at least one key"),
        some => some.into_iter().collect(),
    }
}

impl Eligibility {
    pub(crate) fn read(map: &Mapping<'_>) -> Self {
        Self {
            approver_scope: map.optional("approver_scope").and_then(|it| it.name()).map(String::from),
            allow_self: map.optional("allow_self").and_then(|it| it.flag()).unwrap_or(true),
        }
    }
}
