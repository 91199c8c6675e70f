//! Copying a definition, or a template with everything that it names.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use agentic_core::definition::{Definition, authored};
use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::{Actor, DefinitionId, OrganizationId};

use crate::prove::subject;
use crate::publish::check_count;
use crate::staging::{Staging, Stop, authorize, transact};
use crate::{Answer, Definitions, Referrers, Refusal, links};

impl Definitions {
    /// Copies an active definition into a new draft, and answers the copies with that one first.
    ///
    /// The copy of one of the organization's own definitions names what the original names. A
    /// template is copied with all that it reaches, afresh each time, so publish the copies
    /// together with [`publish_all`](Self::publish_all).
    pub async fn fork(&self, actor: &Actor, source: DefinitionId) -> Answer<Vec<Definition>> {
        transact!(self, actor.organization, |staging| {
            staging.load(&[source]).await?;
            let originals = match staging.graph.get(source) {
                Some(own) if own.is_active() => vec![own.clone()],
                Some(own) if own.published.is_none() => return Err(Refusal::NotPublished.into()),
                Some(_) => return Err(Refusal::NotFound.into()),
                None => self.templates(&[source]).await?,
            };
            authorize(actor)?;
            Ok::<_, Stop>(staging.copy(&originals).into_iter().map(|copy| staging.put(copy)).collect())
        })
    }

    /// Gives an organization its own published copy of some templates, and of all that they name,
    /// in one change. The copies of the named templates come first, in order. What two of them
    /// share is copied once.
    pub async fn provision(&self, actor: &Actor, templates: &[DefinitionId]) -> Answer<Vec<Definition>> {
        transact!(self, actor.organization, |staging| {
            let originals = self.templates(templates).await?;
            authorize(actor)?;
            let copies = staging.copy(&originals).into_iter();
            staging
                .publish(copies.map(|copy| (copy.clone(), copy.draft_config)).collect(), Referrers::Keep)
                .await
        })
    }

    /// The templates and all that they reach, as they were at one moment.
    async fn templates(&self, roots: &[DefinitionId]) -> Result<Vec<Arc<Definition>>, Stop> {
        let found = transact!(self, OrganizationId::PLATFORM, |platform| {
            platform.load_trees(roots.to_vec()).await?;
            let active = |id| platform.graph.get(id).filter(|template| template.is_active()).cloned();
            let mut seen = HashSet::new();
            let roots =
                roots.iter().filter(|&&id| seen.insert(id)).map(|&id| active(id).ok_or(Refusal::NotFound));
            let mut found = roots.collect::<Result<Vec<_>, _>>()?;
            let mut next = 0;
            while let Some(template) = found.get(next).cloned() {
                for &id in template.referenced_ids().iter().filter(|&&id| seen.insert(id)) {
                    found.push(active(id).ok_or_else(|| {
                        let message = format!("this template names {id}, which is not an active template");
                        let broken = Diagnostic::new(Code::UnknownDefinition, &Path::ROOT, message);
                        Refusal::Invalid(vec![broken.about(subject(&template))])
                    })?);
                }
                check_count(found.len())?;
                next += 1;
            }
            Ok::<_, Stop>(found)
        })?;
        Ok(found?)
    }
}

impl Staging<'_> {
    /// New drafts of the originals, which name one another where the originals did.
    fn copy(&self, originals: &[Arc<Definition>]) -> Vec<Definition> {
        let copy = |original: &Arc<Definition>| {
            let config = original.published.as_ref().map(|it| authored(&it.config)).unwrap_or_default();
            Definition {
                source_definition_id: Some(original.id),
                ..self.draft(original.kind, &original.name, config)
            }
        };
        let mut copies: Vec<_> = originals.iter().map(copy).collect();
        let renamed: BTreeMap<_, _> =
            originals.iter().zip(&copies).map(|(from, to)| (from.id, to.id)).collect();
        for copy in &mut copies {
            links::rewrite(copy.kind, &mut copy.draft_config, &mut |link| {
                if let Some(id) = link.parse().ok().and_then(|id| renamed.get(&id)) {
                    *link = id.to_string();
                }
            });
        }
        copies
    }
}
