//! Publishing documents that name one another, as files do, in one change.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use agentic_core::definition::{Definition, Kind, authored};
use agentic_core::diagnostic::{Code, Diagnostic, Path, Subject};
use agentic_core::reader::Report;
use agentic_core::{Actor, DefinitionId, Scope, Scopes, words};
use serde::Serialize;
use serde_json::{Value, json};

use crate::document::check_limits;
use crate::prove::{Prover, prove_policy};
use crate::publish::{Candidate, check_count};
use crate::staging::{Staging, Stop, authorize, transact};
use crate::{Answer, Definitions, Document, Referrers, Refusal, links};

words! {
    /// What `apply` did with one document.
    pub enum ApplyEffect {
        /// No published definition had its name.
        Created = "created",
        /// It differed from what was published.
        Updated = "updated",
        /// It was published already. A disabled definition stays disabled.
        Unchanged = "unchanged",
    }
}

/// The outcome for one document.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Applied {
    /// The definition.
    pub id: DefinitionId,
    /// Its kind.
    pub kind: Kind,
    /// Its name.
    pub name: String,
    /// What happened to it.
    pub effect: ApplyEffect,
}

/// What may be replaced along with definitions. What is absent stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings<'a> {
    /// The policy document.
    pub policy: Option<&'a Value>,
    /// The list of triggers.
    pub triggers: Option<&'a Value>,
}

/// A document whose `kind` and `name` could be read.
struct Named {
    index: usize,
    kind: Kind,
    name: String,
    config: Value,
}

impl Definitions {
    /// Publishes the documents, all or none. Each holds `kind`, `name` and that kind's
    /// configuration, and replaces the published definition of that name if there is one. Where
    /// the stored form has a definition's id, a document may write its name.
    pub async fn apply(
        &self,
        actor: &Actor,
        documents: impl IntoIterator<Item = impl Into<Document>>,
    ) -> Answer<Vec<Applied>> {
        let documents: Vec<_> = documents.into_iter().map(Into::into).collect();
        self.apply_with(actor, &documents, Settings::default()).await
    }

    /// Replaces the organization's policy. Runs under way obey it from their next step.
    pub async fn set_policy(&self, actor: &Actor, policy: impl Into<Document>) -> Answer<()> {
        let policy = policy.into();
        Ok(self
            .apply_with(actor, &[], Settings { policy: Some(policy.value()), triggers: None })
            .await?
            .map(drop))
    }

    /// [`apply`](Self::apply), [`set_policy`](Self::set_policy) and [`set_triggers`](Self::set_triggers) in one change.
    pub async fn apply_with(
        &self,
        actor: &Actor,
        documents: &[Document],
        settings: Settings<'_>,
    ) -> Answer<Vec<Applied>> {
        transact!(self, actor.organization, |staging| {
            if !documents.is_empty() {
                authorize(actor)?;
            }
            let needs = [(settings.policy, Scope::POLICY_WRITE), (settings.triggers, Scope::TRIGGER_WRITE)];
            if needs.iter().any(|(given, scope)| given.is_some() && !actor.scopes.allow(scope)) {
                return Err(Refusal::Forbidden.into());
            }
            check_count(documents.len())?;
            staging.apply(documents, settings, &actor.scopes).await
        })
    }
}

impl Staging<'_> {
    async fn apply(
        &mut self,
        documents: &[Document],
        settings: Settings<'_>,
        scopes: &Scopes,
    ) -> Result<Vec<Applied>, Stop> {
        let mut diagnostics = Vec::new();
        let named = read_headers(documents, &mut diagnostics);
        for (document, subject) in
            [(settings.policy, Subject::Policy), (settings.triggers, Subject::Triggers)]
        {
            if let Some(Err(too_large)) = document.map(check_limits) {
                return Err(Refusal::Invalid(vec![too_large.about(subject)]).into());
            }
        }
        let (mut policy, mut triggers) = (settings.policy.cloned(), settings.triggers.cloned());

        let mut wanted: Vec<_> = named.iter().map(|it| it.name.clone()).collect();
        wanted.extend(named.iter().flat_map(|it| links::written(it.kind, &it.config)));
        let mut want = |name: &mut String| wanted.push(name.clone());
        policy.iter_mut().for_each(|policy| links::rewrite_policy(policy, &mut want));
        triggers.iter_mut().for_each(|triggers| links::rewrite_triggers(triggers, &mut want));
        let mut stored: BTreeMap<String, Vec<Arc<Definition>>> = BTreeMap::new();
        for definition in self.named(wanted).await?.into_iter().filter(|it| it.published.is_some()) {
            stored.entry(definition.name.clone()).or_default().push(definition);
        }

        let mut ids: HashMap<String, DefinitionId> = stored
            .iter()
            .filter(|(_, all)| all.len() == 1)
            .map(|(name, all)| (name.clone(), all[0].id))
            .collect();
        let mut rows = Vec::new();
        for document in named {
            let row = existing(&document, stored.get(&document.name)).unwrap_or_else(|(code, message)| {
                diagnostics
                    .push(Diagnostic::new(code, &Path::ROOT.key("name"), message).about(document.subject()));
                None
            });
            let row = row.unwrap_or_else(|| self.draft(document.kind, &document.name, json!({})));
            ids.insert(document.name.clone(), row.id);
            rows.push((document, row));
        }
        let mut resolve = |link: &mut String| {
            if let Some(id) = ids.get(link) {
                *link = id.to_string();
            }
        };

        let (mut applied, mut candidates, mut subjects) = (Vec::new(), Vec::new(), HashMap::new());
        for (mut document, row) in rows {
            links::rewrite(document.kind, &mut document.config, &mut resolve);
            subjects.insert(row.id, document.subject());
            let (id, Named { kind, name, config, .. }) = (row.id, document);
            let (effect, candidate) = compare(row, config);
            applied.push(Applied { id, kind, name, effect });
            candidates.extend(candidate);
        }
        match self.publish(candidates, Referrers::RefreshScopes).await {
            Err(Stop::Refused(Refusal::Invalid(found))) => diagnostics.extend(found),
            Err(Stop::Refused(_)) if !diagnostics.is_empty() => {}
            other => drop(other?),
        }

        // What did not change is proved too: the tools and models around it may have.
        let unchanged = applied.iter().filter(|it| it.effect == ApplyEffect::Unchanged).map(|it| it.id);
        let unchanged: Vec<_> =
            unchanged.filter(|&id| self.graph.get(id).is_some_and(|it| it.is_active())).collect();
        self.load_trees(unchanged.clone()).await?;
        let mut prover = Prover::new(&self.graph, &self.service.registry);
        for diagnostic in unchanged.iter().flat_map(|&id| prover.prove(id)) {
            if !diagnostics.contains(&diagnostic) {
                diagnostics.push(diagnostic);
            }
        }

        let mut mentioned = Vec::new();
        let mut mention = |link: &mut String| {
            resolve(link);
            mentioned.extend(link.parse::<DefinitionId>());
        };
        policy.iter_mut().for_each(|policy| links::rewrite_policy(policy, &mut mention));
        triggers.iter_mut().for_each(|triggers| links::rewrite_triggers(triggers, &mut mention));
        self.load(&mentioned).await?;
        if let Some(triggers) = &triggers {
            diagnostics.extend(self.stage_triggers(triggers, scopes).await?);
        }
        if let Some(policy) = policy {
            diagnostics.extend(prove_policy(&policy, &self.graph, &self.service.registry));
            if self.store().policy(self.organization).await?.0 != policy {
                self.policy = Some(policy);
            }
        }

        for diagnostic in &mut diagnostics {
            if let Some(Subject::Definition { id, .. }) = &diagnostic.subject
                && let Some(document) = subjects.get(id)
            {
                diagnostic.subject = Some(document.clone());
            }
        }
        Refusal::unless_clean(diagnostics)?;
        Ok(applied)
    }
}

impl Named {
    fn subject(&self) -> Subject {
        Subject::Document { index: self.index, name: Some(self.name.clone()) }
    }
}

fn read_headers(documents: &[Document], diagnostics: &mut Vec<Diagnostic>) -> Vec<Named> {
    let mut named: Vec<Named> = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        let header = check_limits(document.value()).map_err(|too_large| vec![too_large]).and_then(|()| {
            Report::strict(document.value(), |field| {
                let map = field.entries()?;
                let kind = map.required("kind").and_then(|kind| kind.word());
                let name = map.required("name")?;
                match name.name()? {
                    taken if named.iter().any(|other| other.name == taken) => {
                        name.refuse(Code::Duplicate, format!("two definitions have the name `{taken}`"))
                    }
                    name => Some((kind?, name.to_owned())),
                }
            })
        });
        match header {
            Ok((kind, name)) => {
                named.push(Named { index, kind, name, config: configuration(kind, document.value()) })
            }
            Err(found) => diagnostics
                .extend(found.into_iter().map(|it| it.about(Subject::Document { index, name: None }))),
        }
    }
    named
}

/// A document's configuration. One that gives no budget takes the default of every ceiling.
pub(crate) fn configuration(kind: Kind, document: &Value) -> Value {
    let mut config = authored(document);
    if let Some(map) = config.as_object_mut() {
        map.retain(|key, _| key != "kind" && key != "name");
        if kind != Kind::Skill && map.get("budget_defaults").is_none_or(Value::is_null) {
            map.insert("budget_defaults".into(), json!({}));
        }
    }
    config
}

/// The published definition that a document replaces.
fn existing(
    document: &Named,
    stored: Option<&Vec<Arc<Definition>>>,
) -> Result<Option<Definition>, (Code, String)> {
    let name = &document.name;
    match stored.map_or(&[][..], Vec::as_slice) {
        [] => Ok(None),
        [one] if one.kind == document.kind => Ok(Some(Definition::clone(one))),
        [other] => {
            Err((Code::WrongKind, format!("`{name}` is already the name of a published {}", other.kind)))
        }
        many => {
            Err((Code::AmbiguousName, format!("{} published definitions have the name `{name}`", many.len())))
        }
    }
}

fn compare(mut row: Definition, config: Value) -> (ApplyEffect, Option<Candidate>) {
    let effect = match &row.published {
        None => ApplyEffect::Created,
        Some(published) if authored(&published.config) == config => return (ApplyEffect::Unchanged, None),
        Some(_) => ApplyEffect::Updated,
    };
    // Somebody's unpublished edits outlive an apply.
    if effect == ApplyEffect::Created || !row.has_unpublished_changes() {
        row.draft_config = config.clone();
    }
    (effect, Some((row, config)))
}
