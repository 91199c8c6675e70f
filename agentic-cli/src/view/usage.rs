//! What was spent, as a table.

use agentic_runtime::Spent;

use super::{QUIET, paint, plain};

pub fn usage_table(heading: &str, rows: Vec<(&str, Spent)>) -> Vec<String> {
    let width = rows
        .iter()
        .map(|row| row.0)
        .chain([heading])
        .map(|key| plain(key).chars().count())
        .fold(0, usize::max);
    let line = |key: &str, cells: [String; 3]| {
        format!("{:width$}  {:>12}  {:>12}  {:>12}", plain(key), cells[0], cells[1], cells[2])
    };
    let row = |&(key, it): &(&str, Spent)| {
        line(key, [format!("{}¢", it.cost_cents), it.input_tokens.to_string(), it.output_tokens.to_string()])
    };
    let header = paint(QUIET, line(heading, ["COST", "TOKENS IN", "TOKENS OUT"].map(String::from)));
    [header].into_iter().chain(rows.iter().map(row)).collect()
}
