//! What an organization has spent.

use agentic_runtime::core::funds::{Account, Balance};
use agentic_runtime::{Grouping, Money, UsageLine};
use chrono::{Days, NaiveDate};
use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

use crate::call::Call;
use crate::input::{Query, Within};
use crate::output::{Answer, List, records};
use crate::shapes::{Cents, Date};
use crate::table::{GET, Table};

const DAY: Duration = Duration::from_secs(24 * 3600);
const USUAL_DAYS: u32 = 30;

pub(super) fn add(table: &mut Table) {
    table.route(GET, "/spend", get_spend, &[], "Read each day's spend, and the day cap");
    table.route(GET, "/usage", get_usage, &[], "Sum cost and tokens");
}

records!(Spend);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Recent {
    /// How many UTC days, ending with today. It is 30 when absent.
    days: Option<Within<1, 366>>,
}

#[derive(Serialize, JsonSchema)]
struct Spend {
    #[schemars(with = "Option<Cents>")]
    day_cap_cents: Option<Money>,
    /// Oldest first.
    days: Vec<DaySpend>,
}

#[derive(Serialize, JsonSchema)]
struct DaySpend {
    #[schemars(with = "Date")]
    day: NaiveDate,
    #[schemars(with = "Cents")]
    spent_cents: Money,
    /// The worst case of calls in flight.
    #[schemars(with = "Cents")]
    reserved_cents: Money,
}

async fn get_spend(call: Call, Query(Recent { days }): Query<Recent>) -> Answer<Spend> {
    let (call, day_cap_cents, now) = (&call, call.day_cap(&call.actor).await??, call.now());
    let day = |ago: u32| async move {
        let Balance { spent, reserved } = call.usage(&call.actor, now - ago * DAY).await??;
        Answer::Ok(DaySpend {
            day: Account::date_of(now - ago * DAY),
            spent_cents: spent,
            reserved_cents: reserved,
        })
    };
    Ok(Spend {
        day_cap_cents,
        days: try_join_all((0..days.map_or(USUAL_DAYS, |it| it.0)).rev().map(day)).await?,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Sum {
    /// `definition`, which is the default, `model`, `day` or `label:KEY`.
    #[schemars(pattern("^(definition|model|day|label:[\\s\\S]*)$"))]
    by: Option<String>,
    /// The first UTC day. It is 29 days before the last when absent.
    #[schemars(with = "Option<Date>")]
    from: Option<NaiveDate>,
    /// The last UTC day. It is today when absent.
    #[schemars(with = "Option<Date>")]
    to: Option<NaiveDate>,
}

async fn get_usage(call: Call, Query(sum): Query<Sum>) -> Answer<List<UsageLine>> {
    let by = sum.by.map_or(Ok(Grouping::Definition), |by| by.parse());
    let by = by.map_err(|why| crate::Problem::malformed(format!("in the query: by: {why}")))?;
    let last = sum.to.unwrap_or_else(|| Account::date_of(call.now()));
    let first = sum.from.or(last.checked_sub_days(Days::new((USUAL_DAYS - 1).into()))).unwrap_or(last);
    Ok(List::from_iter(call.usage_by(&call.actor, &by, first..=last).await??))
}
