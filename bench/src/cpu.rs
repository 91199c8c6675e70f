//! The processor time that processes have used, where Linux reports it.

/// The unit of `/proc`, whatever the kernel's own tick is.
const TICKS_PER_SECOND: f64 = 100.0;

pub fn own_seconds() -> Option<f64> {
    seconds("self", ") ")
}

/// Nothing, unless these are Postgres processes of this machine.
pub fn postgres_seconds(pids: &[i32]) -> Option<f64> {
    pids.first()?;
    pids.iter().map(|pid| seconds(&pid.to_string(), "(postgres) ")).sum()
}

/// User and system time are the 12th and 13th fields after the program's name.
fn seconds(process: &str, end_of_name: &str) -> Option<f64> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let times = stat.rsplit_once(end_of_name)?.1.split(' ').skip(11).take(2);
    times.map(|ticks| Some(ticks.parse::<f64>().ok()? / TICKS_PER_SECOND)).sum()
}
