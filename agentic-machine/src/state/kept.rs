//! A site that goes as it went in the run that this one continues.

use agentic_core::journal::Site;
use agentic_core::legacy::{Bequest, Left};
use agentic_core::{Timestamp, WaitId};
use uuid::Uuid;

use super::{OpenWait, State};

impl State {
    pub fn bequest(&self, place: &str) -> Option<&Bequest> {
        self.legacy.as_ref()?.places.get(place)
    }

    /// Nothing here counts against a ceiling, or a rerun could never get past the one that stopped its run.
    pub(super) fn kept(&mut self, site: &Site, place: &str, when: Timestamp) -> Option<()> {
        let (at, Bequest { arguments, work, failure, .. }) =
            (self.take_from_agenda(site)?, self.bequest(place)?.clone());
        if let Some(error) = failure {
            self.finish(at, Err(error));
            return Some(());
        }
        match work? {
            Left::Output(output, refs) => self.call_succeeded(at, output, &refs),
            Left::Reply(reply) => self.reply_kept(&reply, when)?,
            Left::Unsettled { key, doubt } => {
                let call = self.call(at, arguments.as_ref())?;
                (call.key, call.doubt) = (Some(key), doubt);
                self.agenda.insert(at);
            }
            Left::Waited(kind, closed) => {
                let wait =
                    OpenWait { at: Some(at), kind, expires_at: when, cut_short: false, shown: arguments };
                self.waits.insert(WaitId(Uuid::nil()), wait);
                self.wait_closed(WaitId(Uuid::nil()), closed.as_ref())?;
            }
            Left::Child { .. } => return None,
        }
        Some(())
    }
}
