//! Reserving, settling, and waking the calls that a reservation blocked. All under the
//! organization's money lock, so no two commits can both take the last of a budget.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::Ledger;
use crate::funds::{Account, Balance, Funds, Room};
use crate::store::{Commit, Effects, Session, StoreError, WaitFilter};
use crate::wait::{Request, Verdict, Wait};
use crate::{OrganizationId, RunId, Timestamp};

/// The waits for funds that these commits' settlements would unblock, oldest first. It is chosen
/// before any run is locked, so that theirs can be locked in order with the rest.
pub(super) async fn waiters_to_wake(
    session: &mut dyn Session,
    commits: &[Commit],
) -> Result<Vec<Wait>, StoreError> {
    let settling = || commits.iter().filter(|commit| !commit.settled.is_empty());
    let mut woken = Vec::new();
    for organization in settling().map(|commit| commit.run.organization).collect::<BTreeSet<_>>() {
        let mut waiters = session.waits(organization, WaitFilter::Topics(&[Request::funds_topic()])).await?;
        if waiters.is_empty() {
            continue;
        }
        waiters.sort_by_key(|wait| (wait.created_at, wait.id));
        let today = Account::day_of(session.now().await?);
        let accounts: BTreeSet<_> =
            waiters.iter().map(|wait| Account::Tree(wait.root_run_id)).chain([today]).collect();
        let accounts = Vec::from_iter(accounts);
        let read = session.balances(organization, &accounts).await?;
        let mut balances: BTreeMap<_, _> = accounts.into_iter().zip(read).collect();
        for commit in settling().filter(|commit| commit.run.organization == organization) {
            for settlement in &commit.settled {
                for account in [Account::Tree(commit.root()), settlement.day] {
                    balances.entry(account).and_modify(|balance| balance.settle(settlement));
                }
            }
        }
        for wait in waiters {
            let (Request::Funds { amount, budget }, tree) = (&wait.request, Account::Tree(wait.root_run_id))
            else {
                continue;
            };
            let mut funds = Funds { tree: balances[&tree], day: balances[&today] };
            match funds.room(*amount, *budget) {
                Room::Blocked => continue,
                // Counted as taken, so that room for one call wakes one call.
                Room::Enough => funds.reserve(*amount),
                Room::Exhausted => {}
            }
            balances.extend([(tree, funds.tree), (today, funds.day)]);
            woken.push(wait);
        }
    }
    Ok(woken)
}

impl Ledger<'_> {
    /// Reads at once the accounts that these commits will move.
    pub async fn load_balances(&mut self, commits: &[Commit]) -> Result<(), StoreError> {
        let mut wanted: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for commit in commits {
            let reserves = commit
                .decision
                .as_ref()
                .and_then(|it| it.effects.reserve)
                .map(|_| Account::day_of(commit.at));
            for day in commit.settled.iter().map(|settlement| settlement.day).chain(reserves) {
                wanted
                    .entry(commit.run.organization)
                    .or_default()
                    .extend([Account::Tree(commit.root()), day]);
            }
        }
        for (organization, accounts) in wanted {
            let accounts = Vec::from_iter(accounts);
            let stored = self.session.balances(organization, &accounts).await?;
            self.writes
                .balances
                .extend(accounts.into_iter().map(|account| (organization, account)).zip(stored));
        }
        Ok(())
    }

    async fn balance(
        &mut self,
        organization: OrganizationId,
        account: Account,
    ) -> Result<&mut Balance, StoreError> {
        let key = (organization, account);
        if !self.writes.balances.contains_key(&key) {
            let stored = self.session.balances(organization, &[account]).await?;
            self.writes.balances.extend(stored.into_iter().map(|balance| (key, balance)));
        }
        Ok(self.writes.balances.entry(key).or_default())
    }

    async fn funds(
        &mut self,
        organization: OrganizationId,
        root: RunId,
        at: Timestamp,
    ) -> Result<Funds, StoreError> {
        let tree = *self.balance(organization, Account::Tree(root)).await?;
        Ok(Funds { tree, day: *self.balance(organization, Account::day_of(at)).await? })
    }

    pub async fn settle(&mut self, commit: &Commit) -> Result<(), StoreError> {
        for settlement in &commit.settled {
            for account in [Account::Tree(commit.root()), settlement.day] {
                self.balance(commit.run.organization, account).await?.settle(settlement);
            }
            for &id in commit.ancestors.iter().chain([&commit.run.id]) {
                if let Some(slot) = self.slot(commit.run.sibling(id)) {
                    slot.cost_cents += settlement.cost;
                }
            }
        }
        Ok(())
    }

    /// Reserves what a decision needs, or answers false and reserves nothing.
    pub async fn reserve(&mut self, commit: &Commit, effects: &Effects) -> Result<bool, StoreError> {
        let (Some((amount, budget)), organization) = (effects.reserve, commit.run.organization) else {
            return Ok(true);
        };
        let mut funds = self.funds(organization, commit.root(), commit.at).await?;
        if funds.room(amount, budget) != Room::Enough {
            return Ok(false);
        }
        funds.reserve(amount);
        self.writes.balances.insert((organization, Account::Tree(commit.root())), funds.tree);
        self.writes.balances.insert((organization, Account::day_of(commit.at)), funds.day);
        Ok(true)
    }

    /// Ends those of this batch's new waits for funds that have nothing left to wait for, once all
    /// of its settlements are in.
    pub async fn wake_new_waiters(&mut self) -> Result<(), StoreError> {
        for wait in Vec::from_iter(self.writes.waits.values().filter(|wait| wait.closed.is_none()).cloned()) {
            if let Request::Funds { amount, budget } = wait.request
                && self.funds(wait.organization_id, wait.root_run_id, self.now).await?.room(amount, budget)
                    != Room::Blocked
            {
                self.close(wait, Verdict::FundsMoved);
            }
        }
        Ok(())
    }
}
