//! Bringing one capability of one organization to a released revision, in one change.

use std::sync::Arc;

use agentic_core::definition::{Definition, authored};
use agentic_core::words;
use serde::Serialize;

use super::manifest::{Manifest, Release};
use super::serves;
use crate::staging::{Staging, Stop};
use crate::{Referrers, Refusal};

words! {
    /// What became of one capability. Only `installed`, `upgraded` and `rolled_back` write anything.
    pub enum InstallStatus {
        /// The wanted revision already serves it.
        Current = "current",
        /// Nothing served it, and now the newest revision does.
        Installed = "installed",
        /// An older revision served it, and now the newest does.
        Upgraded = "upgraded",
        /// The revision that was asked for now serves it.
        RolledBack = "rolled_back",
        /// An older revision serves it, and no upgrade was asked for.
        Outdated = "outdated",
        /// The revision that was asked for was never released, or never installed here.
        Missing = "missing",
        /// An operator has switched it off.
        Disabled = "disabled",
        /// A stored definition or binding is not the one that the manifest describes.
        Conflict = "conflict",
        /// The revision does not pass the proof, or breaks its contract's versioning.
        Invalid = "invalid",
        /// It needs a revision of another capability that is not installed.
        Blocked = "blocked",
    }
}

/// The outcome for one capability.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct InstallReport {
    /// The capability.
    pub capability_id: String,
    /// What became of it.
    pub status: InstallStatus,
    /// Why, or from which revision to which.
    pub detail: String,
}

pub(super) type Finding = (InstallStatus, String);

fn refuse<T>(status: InstallStatus, detail: impl Into<String>) -> Result<T, Stop<Finding>> {
    Err(Stop::Refused((status, detail.into())))
}

/// Any refusal of the ordinary rules makes the revision invalid.
fn proved<T>(outcome: Result<T, Stop>) -> Result<T, Stop<Finding>> {
    outcome.map_err(|stop| match stop {
        Stop::Refused(refusal) => Stop::Refused((InstallStatus::Invalid, Refusal::to_string(&refusal))),
        Stop::Fault(fault) => Stop::Fault(fault),
    })
}

/// The workflows that are bound to a capability, each with the release that it is.
struct Installed<'m> {
    rows: Vec<(&'m Release, Arc<Definition>)>,
}

impl<'m> Installed<'m> {
    fn serving(&self) -> Option<&(&'m Release, Arc<Definition>)> {
        self.rows.iter().find(|(_, row)| serves(row))
    }

    /// With nothing serving, a disabled revision may be an operator's switch, which only an operator undoes.
    fn check_switched_on(&self) -> Result<(), Stop<Finding>> {
        match self.rows.iter().find(|(_, row)| !row.is_active()).filter(|_| self.serving().is_none()) {
            Some((release, _)) => {
                refuse(InstallStatus::Disabled, format!("{} is disabled; enable it first", release.label))
            }
            None => Ok(()),
        }
    }
}

impl Staging<'_> {
    async fn installed<'m>(
        &mut self,
        manifest: &'m Manifest,
        capability: &str,
    ) -> Result<Installed<'m>, Stop<Finding>> {
        let mut rows = Vec::new();
        for row in self.bound_to(capability).await? {
            match manifest.roots(capability).find(|release| release.id(self.organization) == row.id) {
                Some(release) => rows.push((release, row)),
                // Nothing unbinds a workflow, so this is how an organization's own gives way.
                None if !row.managed && !row.is_active() => {}
                None => {
                    return refuse(
                        InstallStatus::Conflict,
                        format!("`{}` is bound to it, and is not in the manifest", row.name),
                    );
                }
            }
        }
        rows.sort_by_key(|(release, _)| release.revision);
        Ok(Installed { rows })
    }

    /// Installs or repairs. It replaces a revision that is serving only if `upgrade` is set.
    pub(super) async fn install(
        &mut self,
        manifest: &Manifest,
        root: &Release,
        upgrade: bool,
    ) -> Result<Finding, Stop<Finding>> {
        let (Some(contract), id) = (&root.contract, root.id(self.organization)) else {
            return refuse(InstallStatus::Missing, "this revision serves no capability");
        };
        let installed = self.installed(manifest, &contract.capability_id).await?;
        installed.check_switched_on()?;
        let serving = installed.serving();
        let superseded = serving.filter(|(_, row)| row.id != id);
        if let (Some((old, _)), false) = (superseded, upgrade) {
            return Ok((
                InstallStatus::Outdated,
                format!("{} serves it, and {} is released", old.label, root.label),
            ));
        }
        // The contract that callers move away from is never the target's own.
        let basis = serving.or(installed.rows.iter().rfind(|(_, row)| row.id != id));
        if let Some(from) = basis.and_then(|(_, row)| row.binding()).map(|binding| &binding.contract)
            && contract.contract_version < from.contract_version
        {
            let message =
                format!("{} lowers the contract version from {}", root.label, from.contract_version);
            return refuse(InstallStatus::Invalid, message);
        }

        self.publish_tree(manifest, root).await?;
        let mut executor = proved(self.get(id).await)?;
        match executor.binding() {
            None => executor = proved(self.bind(executor, contract).await)?,
            Some(binding) if binding.contract == *contract => {}
            Some(_) => {
                return refuse(
                    InstallStatus::Conflict,
                    format!("{} is bound to another contract", root.label),
                );
            }
        }
        proved(self.activate(executor).await)?;
        Ok(match (serving, superseded) {
            (None, _) => (InstallStatus::Installed, root.label.clone()),
            (_, None) => (InstallStatus::Current, root.label.clone()),
            (_, Some((old, _))) => (InstallStatus::Upgraded, format!("from {} to {}", old.label, root.label)),
        })
    }

    /// Publishes what the root needs and the organization lacks. It changes no row that exists.
    async fn publish_tree(&mut self, manifest: &Manifest, root: &Release) -> Result<(), Stop<Finding>> {
        let (organization, tree) = (self.organization, manifest.tree(root));
        self.load(&tree.iter().map(|release| release.id(organization)).collect::<Vec<_>>()).await?;
        let mut candidates = Vec::new();
        for release in tree {
            let (id, config, label) =
                (release.id(organization), release.config(organization), &release.label);
            let exact = |row: &Definition| {
                (row.managed, row.kind, &row.name) == (true, release.kind, &release.name)
                    && row.published.as_ref().is_some_and(|published| authored(&published.config) == config)
            };
            match self.graph.get(id) {
                None if release.contract.is_some() && release.label != root.label => {
                    return refuse(
                        InstallStatus::Blocked,
                        format!("it needs {label}, which is not installed"),
                    );
                }
                None => {
                    let draft = self.draft(release.kind, &release.name, config.clone());
                    candidates.push((Definition { id, managed: true, ..draft }, config));
                }
                Some(row) if !exact(row) => {
                    return refuse(
                        InstallStatus::Conflict,
                        format!("the stored {label} is not the released one"),
                    );
                }
                Some(row) if !row.is_active() => {
                    return refuse(InstallStatus::Disabled, format!("{label} is disabled; enable it first"));
                }
                Some(_) => {}
            }
        }
        proved(self.publish(candidates, Referrers::Keep).await).map(drop)
    }

    /// Switches to a revision that is installed. It creates, publishes and deletes nothing, and
    /// asks nothing of the revision that it leaves, which may be the fault.
    pub(super) async fn roll_back(
        &mut self,
        manifest: &Manifest,
        capability: &str,
        revision: u32,
    ) -> Result<Finding, Stop<Finding>> {
        let installed = self.installed(manifest, capability).await?;
        installed.check_switched_on()?;
        let Some((target, row)) = installed.rows.iter().find(|(release, _)| release.revision == revision)
        else {
            return refuse(InstallStatus::Missing, format!("revision {revision} is not installed"));
        };
        if !row.is_active() {
            return refuse(InstallStatus::Disabled, format!("{} is disabled; enable it first", target.label));
        }
        if serves(row) {
            return Ok((InstallStatus::Current, target.label.clone()));
        }
        proved(self.activate(Definition::clone(row)).await)?;
        let version = |release: &Release| release.contract.as_ref().map_or(0, |it| it.contract_version);
        let describe =
            |release: &Release| format!("{} (contract version {})", release.label, version(release));
        let from = installed.serving().map_or("nothing".into(), |(release, _)| describe(release));
        Ok((InstallStatus::RolledBack, format!("from {from} to {}", describe(target))))
    }
}
