//! What the terminal shows. Results go to stdout, and everything else to stderr.

mod diagnostic;
mod progress;
mod reasons;
mod runs;
mod spans;
mod usage;

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use agentic_runtime::conversation::Usage;
use anstyle::{AnsiColor, Style};
use serde::Serialize;

pub use diagnostic::diagnostic;
pub use progress::{Progress, Stream};
pub use runs::{inbox_item, repeat, run_table, standing};
pub use spans::span_tree;
pub use usage::usage_table;

/// How much of a call's arguments one line shows.
const ARGUMENT_CHARS: usize = 200;

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const PENDING: Style = AnsiColor::Yellow.on_default();
const QUIET: Style = Style::new().dimmed();
const STRONG: Style = Style::new().bold();

// A reader that has gone away, as `head` does, is no reason to fail, so these ignore errors.

pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stdout().lock(), "{line}");
}

pub fn note(line: impl Display) {
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

pub fn prompt(question: &str) {
    let _ = write!(anstream::stderr().lock(), "{question}");
}

pub fn error(message: &str) {
    note(format!("{}: {}", paint(BAD.bold(), "error"), plain(message)));
}

pub fn json(value: &impl Serialize) {
    let _ = writeln!(std::io::stdout().lock(), "{}", json_text(value));
}

/// Pretty JSON, in which even the control characters that JSON allows are escaped.
fn json_text(value: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(value).unwrap_or_default();
    escape(&text, |c| format!("\\u{:04x}", u32::from(c)), "\n")
}

/// Users' text, on one line and with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    escape(text, |c| if c.is_whitespace() { " ".into() } else { c.escape_default().to_string() }, "")
}

fn escape(text: &str, spell: impl Fn(char) -> String, keep: &str) -> String {
    // The last two ranges reorder text, which could make an approval read as something that it is not.
    let obeyed = |c: char| {
        (c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
            && !keep.contains(c)
    };
    text.chars().fold(String::new(), |mut out, c| {
        if obeyed(c) {
            out += &spell(c)
        } else {
            out.push(c)
        }
        out
    })
}

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn arguments(value: &serde_json::Value) -> String {
    format!("  {}", paint(QUIET, plain(&String::from_iter(value.to_string().chars().take(ARGUMENT_CHARS)))))
}

fn tokens(turns: impl IntoIterator<Item = Usage>) -> String {
    let add = |(input, output), turn: Usage| {
        (input + turn.all_input_tokens(), output + u64::from(turn.output_tokens))
    };
    let (input, output) = turns.into_iter().fold((0, 0), add);
    format!("{input} tokens in, {output} out")
}

fn duration(time: Duration) -> String {
    let rounded = |unit: u64| (time.as_secs() + unit / 2) / unit;
    match time.as_secs() {
        0 => format!("{}ms", time.as_millis()),
        1..60 => format!("{:.1}s", time.as_secs_f64()),
        60..5400 => format!("{}m", rounded(60)),
        5400..129_600 => format!("{}h", rounded(3600)),
        _ => format!("{}d", rounded(86_400)),
    }
}
