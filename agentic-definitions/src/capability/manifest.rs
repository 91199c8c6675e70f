//! The host's own definitions, with every revision of them that it has ever released.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use agentic_core::definition::{Contract, Kind};
use agentic_core::reader::Report;
use agentic_core::{DefinitionId, Digest, OrganizationId, json};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::document::check_limits;
use crate::{Document, apply, links};

/// One released revision of one managed definition. Once released it never changes: any change
/// is a new revision, and so a new one of everything that names it.
#[derive(Clone, Debug)]
pub struct Revision {
    /// The definition's stable key.
    pub key: String,
    /// A positive number.
    pub revision: u32,
    /// Its `kind`, `name` and configuration. It names another as `key@revision`.
    pub document: Document,
    /// The contract that it serves, if it is the root of a capability.
    pub contract: Option<Contract>,
}

impl Revision {
    /// A revision that serves no capability itself.
    pub fn new(key: impl Into<String>, revision: u32, document: impl Into<Document>) -> Self {
        Self { key: key.into(), revision, document: document.into(), contract: None }
    }

    /// Makes it the root of a capability.
    #[must_use]
    pub fn serving(self, contract: Contract) -> Self {
        Self { contract: Some(contract), ..self }
    }
}

/// What is wrong with a manifest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{revision} of the manifest: {problem}")]
#[non_exhaustive]
pub struct ManifestError {
    /// The revision, as `key@revision`.
    pub revision: String,
    /// What is wrong with it.
    pub problem: String,
}

/// A checked [`Revision`].
#[derive(Clone, Debug)]
pub(super) struct Release {
    pub label: String,
    pub key: String,
    pub revision: u32,
    pub kind: Kind,
    pub name: String,
    pub contract: Option<Contract>,
    config: Value,
    /// The positions of the releases that it names, which all come before it.
    names: Vec<usize>,
}

/// Every managed definition, in an order in which each names only earlier ones.
#[derive(Clone, Debug)]
pub struct Manifest {
    releases: Vec<Release>,
}

impl Manifest {
    /// Checks a list of revisions. Each comes after those that it names, and after the older ones
    /// of its own key.
    pub fn new(revisions: impl IntoIterator<Item = Revision>) -> Result<Self, ManifestError> {
        let mut manifest = Self { releases: Vec::new() };
        for revision in revisions {
            let label = label_of(&revision.key, revision.revision);
            let release = manifest
                .check(revision, &label)
                .map_err(|problem| ManifestError { revision: label, problem })?;
            manifest.releases.push(release);
        }
        Ok(manifest)
    }

    /// The id that a revision has in an organization: the UUIDv5 of `key@revision` in the
    /// namespace of the organization's id.
    pub fn definition_id(organization: OrganizationId, key: &str, revision: u32) -> DefinitionId {
        id_of(organization, &label_of(key, revision))
    }

    /// A hash of each revision, by `key@revision`. Pin these in a test, so that a released
    /// revision cannot be edited by mistake.
    pub fn fingerprints(&self) -> BTreeMap<&str, Digest> {
        let hash =
            |it: &Release| Digest::of(json::canonical(json!([it.kind, it.name, it.config, it.contract])));
        self.releases.iter().map(|release| (release.label.as_str(), hash(release))).collect()
    }

    fn check(&self, revision: Revision, label: &str) -> Result<Release, String> {
        let Revision { key, revision, document, contract } = revision;
        check_limits(document.value()).map_err(|too_large| too_large.message)?;
        let header = Report::strict(document.value(), |field| {
            let map = field.entries()?;
            Some((map.required("kind")?.word()?, map.required("name")?.name()?.to_owned()))
        });
        let (kind, name) =
            header.map_err(|found| found.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))?;
        if revision <= self.releases.iter().rev().find(|it| it.key == key).map_or(0, |it| it.revision) {
            return Err("the revisions of a key start at 1, and are listed oldest first".into());
        }
        if let Some(contract) = &contract
            && self.roots(&contract.capability_id).any(|root| root.key != key)
        {
            return Err(format!("another key already serves `{}`", contract.capability_id));
        }
        let config = apply::configuration(kind, document.value());
        let position = |link: String| match self.releases.iter().position(|it| it.label == link) {
            None => Err(format!("it names `{link}`, which is not listed before it")),
            Some(at) if self.releases[at].revision > revision => {
                Err(format!("its revision is lower than that of `{link}`"))
            }
            Some(at) => Ok(at),
        };
        let names = links::written(kind, &config).into_iter().map(position).collect::<Result<_, _>>()?;
        Ok(Release { label: label.to_owned(), key, revision, kind, name, contract, config, names })
    }

    /// Every released root of a capability, oldest first.
    pub(super) fn roots(&self, capability: &str) -> impl DoubleEndedIterator<Item = &Release> {
        self.releases.iter().filter(move |it| it.capability() == Some(capability))
    }

    /// The newest root of each capability. One that another names comes before it.
    pub(super) fn current_roots(&self) -> impl Iterator<Item = &Release> {
        let newest: HashMap<_, _> =
            self.releases.iter().filter_map(|it| Some((it.capability()?, &it.label))).collect();
        self.releases.iter().filter(move |it| it.capability().is_some_and(|id| *newest[id] == it.label))
    }

    /// All that a root reaches, in order, and last the root. It stops at the roots of other capabilities.
    pub(super) fn tree<'m>(&'m self, root: &'m Release) -> Vec<&'m Release> {
        let (mut reached, mut pending) = (BTreeSet::new(), root.names.clone());
        while let Some(at) = pending.pop() {
            if reached.insert(at) && self.releases[at].contract.is_none() {
                pending.extend(&self.releases[at].names);
            }
        }
        reached.into_iter().map(|at| &self.releases[at]).chain([root]).collect()
    }
}

fn label_of(key: &str, revision: u32) -> String {
    format!("{key}@{revision}")
}

fn id_of(organization: OrganizationId, label: &str) -> DefinitionId {
    DefinitionId(Uuid::new_v5(&organization.0, label.as_bytes()))
}

impl Release {
    pub fn capability(&self) -> Option<&str> {
        Some(&self.contract.as_ref()?.capability_id)
    }

    pub fn id(&self, organization: OrganizationId) -> DefinitionId {
        id_of(organization, &self.label)
    }

    /// Its configuration, with each `key@revision` replaced by that organization's id for it.
    pub fn config(&self, organization: OrganizationId) -> Value {
        let mut config = self.config.clone();
        links::rewrite(self.kind, &mut config, &mut |label| *label = id_of(organization, label).to_string());
        config
    }
}
