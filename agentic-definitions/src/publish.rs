//! Publishing: prove the candidates, then everything that names them, and only then write.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use agentic_core::definition::{DERIVED_KEYS, Definition, Kind, Published, authored};
use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::store::StoreError;
use agentic_core::{Actor, DefinitionId, limits};
use serde_json::{Value, json};

use crate::prove::{Prover, subject};
use crate::staging::{Staging, Stop, check_token, transact};
use crate::{Answer, Definitions, Refusal, links};

/// What a publish does about workflows whose derived scopes it would change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referrers {
    /// It is refused, and names them.
    Keep,
    /// It stores their new scopes in the same change. One that is bound to a capability still refuses.
    RefreshScopes,
}

/// A definition, with the configuration that it is about to publish.
pub(crate) type Candidate = (Definition, Value);

impl Definitions {
    /// Proves a draft and makes it what new runs use. A publish also enables.
    pub async fn publish(
        &self,
        actor: &Actor,
        id: DefinitionId,
        expected_updated_at: &str,
    ) -> Answer<Definition> {
        let published = self.publish_all(actor, &[(id, expected_updated_at)], Referrers::Keep).await?;
        Ok(published.and_then(|mut all| all.pop().ok_or(Refusal::NotFound)))
    }

    /// Publishes several drafts as one, each with its token. They may name one another.
    pub async fn publish_all(
        &self,
        actor: &Actor,
        drafts: &[(DefinitionId, &str)],
        referrers: Referrers,
    ) -> Answer<Vec<Definition>> {
        let ids: Vec<_> = drafts.iter().map(|&(id, _)| id).collect();
        transact!(self, actor.organization, |staging| {
            check_count(ids.len())?;
            staging.load(&ids).await?;
            let (mut candidates, mut fresh) = (Vec::new(), Ok(()));
            for &(id, token) in drafts {
                let definition = staging.get_writable(id, actor).await?;
                fresh = fresh.and(check_token(&definition, token));
                let config = definition.draft_config.clone();
                candidates.push((definition, config));
            }
            let published = staging.publish(candidates, referrers).await?;
            fresh?;
            Ok::<_, Stop>(published)
        })
    }
}

pub(crate) fn check_count(count: usize) -> Result<(), Refusal> {
    if count <= limits::DEFINITIONS_PER_CALL {
        return Ok(());
    }
    let message = format!("one call takes at most {} definitions", limits::DEFINITIONS_PER_CALL);
    Err(Refusal::Invalid(vec![Diagnostic::new(Code::LimitExceeded, &Path::ROOT, message)]))
}

impl Staging<'_> {
    /// Stages the candidates as published, and refuses unless the whole graph holds.
    pub async fn publish(
        &mut self,
        candidates: Vec<Candidate>,
        referrers: Referrers,
    ) -> Result<Vec<Definition>, Stop> {
        let ids: Vec<_> = candidates.iter().map(|(definition, _)| definition.id).collect();
        let mut diagnostics = Vec::new();
        for (definition, config) in candidates {
            if definition.binding().is_some() {
                let message = "a workflow that is bound to a capability cannot be published again";
                let bound = Diagnostic::new(Code::DefinitionBound, &Path::ROOT, message);
                diagnostics.push(bound.help("fork it, and bind the fork").about(subject(&definition)));
            }
            self.put(self.as_published(definition, &config));
        }
        let above = self.active_referrers(&ids).await?;
        self.load_trees([&ids[..], &above[..]].concat()).await?;

        let refreshed = above.iter().filter(|&&id| {
            referrers == Referrers::RefreshScopes
                && self.graph.get(id).is_some_and(|it| !it.managed && it.binding().is_none())
        });
        let mut prover = Prover::new(&self.graph, &self.service.registry);
        let derived: Vec<_> =
            ids.iter().chain(refreshed).filter_map(|&id| prover.with_derived_scopes(id)).collect();
        for definition in derived {
            self.put(definition);
        }

        let mut after = Prover::new(&self.graph, &self.service.registry);
        diagnostics.extend(ids.iter().flat_map(|&id| after.prove(id)));
        Refusal::unless_clean(diagnostics)?;
        // A referrer that was broken already, say by a retired tool, is no reason to refuse this write.
        let mut before = Prover::new(&self.before, &self.service.registry);
        let broken = above.iter().map(|&id| (id, after.prove(id))).filter(|(_, found)| !found.is_empty());
        Refusal::unless_clean(
            broken.filter(|(id, _)| before.prove(*id).is_empty()).flat_map(|it| it.1).collect(),
        )?;

        self.check_referrer_cap(&ids).await?;
        Ok(ids.iter().filter_map(|&id| Some(Definition::clone(self.graph.get(id)?))).collect())
    }

    /// Proves a draft as if it were published alone, and stages nothing.
    pub async fn try_draft(&mut self, definition: &Definition) -> Result<Vec<Diagnostic>, StoreError> {
        let candidate = self.as_published(definition.clone(), &definition.draft_config);
        self.load_trees(candidate.referenced_ids().to_vec()).await?;
        let mut graph = self.graph.clone();
        graph.insert(candidate);
        if let Some(derived) = Prover::new(&graph, &self.service.registry).with_derived_scopes(definition.id)
        {
            graph.insert(derived);
        }
        Ok(Prover::new(&graph, &self.service.registry).prove(definition.id))
    }

    fn as_published(&self, mut definition: Definition, config: &Value) -> Definition {
        let (config, binding) = (authored(config), definition.binding().cloned());
        let referenced_ids = links::ids(definition.kind, &config);
        definition.published =
            Some(Published { config, at: self.now, referenced_ids, enabled: true, binding });
        definition
    }

    /// Every active definition that reaches one of these, however indirectly. A disabled one is
    /// left to `enable`, or it could block a publish for ever.
    async fn active_referrers(&self, ids: &[DefinitionId]) -> Result<Vec<DefinitionId>, StoreError> {
        let mut seen: HashSet<_> = ids.iter().copied().collect();
        let (mut all, mut level) = (Vec::new(), ids.to_vec());
        level.retain(|&id| self.before.get(id).is_some());
        while !level.is_empty() {
            let found = self.referrers(&level).await?.into_iter().filter(|referrer| referrer.active);
            level = found.map(|referrer| referrer.id).filter(|&id| seen.insert(id)).collect();
            all.extend(&level);
        }
        all.sort();
        Ok(all)
    }

    /// The cap falls on the write that adds a referrer, so a shared definition always stays publishable.
    async fn check_referrer_cap(&self, ids: &[DefinitionId]) -> Result<(), Stop> {
        let mut referrers: HashMap<DefinitionId, BTreeSet<DefinitionId>> = HashMap::new();
        let mut grown = BTreeMap::new();
        for candidate in ids.iter().filter_map(|&id| self.graph.get(id)) {
            let named_before =
                self.before.get(candidate.id).map_or(&[][..], |stored| stored.referenced_ids());
            for &target in candidate.referenced_ids() {
                referrers.entry(target).or_default().insert(candidate.id);
                if named_before.binary_search(&target).is_err() {
                    grown.extend(self.graph.get(target).map(|it| (target, &it.name)));
                }
            }
        }
        let candidates: HashSet<_> = ids.iter().collect();
        for stored in self.referrers(&grown.keys().copied().collect::<Vec<_>>()).await? {
            if !candidates.contains(&stored.id) {
                referrers.entry(stored.target).or_default().insert(stored.id);
            }
        }
        match grown.into_iter().find(|(target, _)| referrers[target].len() > limits::REFERRERS) {
            Some((target, name)) => Err(Refusal::ReferrerLimit { target, name: name.clone() }.into()),
            None => Ok(()),
        }
    }
}

impl Prover<'_> {
    /// The workflow with its scopes derived afresh, unless it already stores those.
    fn with_derived_scopes(&mut self, id: DefinitionId) -> Option<Definition> {
        let stored = self.graph.get(id).filter(|it| it.kind == Kind::Workflow)?;
        let reach = self.reach(id);
        if reach.is_stored_in(stored) {
            return None;
        }
        let mut definition = Definition::clone(stored);
        let config = definition.published.as_mut()?.config.as_object_mut()?;
        config.extend(
            DERIVED_KEYS.map(String::from).into_iter().zip([json!(reach.required), json!(reach.declared)]),
        );
        Some(definition)
    }
}
