//! The routes, one file to a group.

mod approvals;
mod capabilities;
mod definitions;
mod live;
mod organization;
mod purge;
mod runs;
mod spending;
mod starts;

use crate::table::Table;

pub(crate) fn all() -> Table {
    let mut table = Table::new();
    let groups = [
        starts::add,
        runs::add,
        live::add,
        purge::add,
        spending::add,
        approvals::add,
        definitions::add,
        capabilities::add,
        organization::add,
    ];
    groups.into_iter().for_each(|add| add(&mut table));
    table
}
