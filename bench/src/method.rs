//! How figures are taken. The peers' harnesses do the same.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinSet;

use crate::{Host, Result};

/// The sample at a quantile, by nearest rank.
pub fn rank(samples: &[f64], quantile: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(quantile * sorted.len() as f64).ceil() as usize - 1]
}

/// A few uneven milliseconds, so that samples fall out of step with any timer.
pub async fn pause(sample: usize) {
    tokio::time::sleep(Duration::from_millis(2 + sample as u64 * 7 % 5)).await;
}

/// How many milliseconds an action takes.
pub async fn timed(action: impl Future<Output = Result<()>>) -> Result<f64> {
    let start = Instant::now();
    action.await?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

/// Times an action at least `least` times, and then until the seconds pass or there are `most`.
pub async fn sample<F: Future<Output = Result<()>>>(
    action: impl Fn() -> F,
    seconds: f64,
    least: usize,
    most: usize,
) -> Result<Vec<f64>> {
    let (mut samples, start) = (Vec::new(), Instant::now());
    while samples.len() < least || (samples.len() < most && start.elapsed().as_secs_f64() < seconds) {
        pause(samples.len()).await;
        samples.push(timed(action()).await?);
    }
    Ok(samples)
}

/// Keeps `width` runs of a chain in flight. Answers how many finished, and in how many seconds.
pub async fn flood(
    host: &Arc<Host>,
    name: &str,
    steps: u64,
    seconds: f64,
    width: usize,
) -> Result<(u64, f64)> {
    let (mut callers, start) = (JoinSet::new(), Instant::now());
    for _ in 0..width {
        let (host, name) = (host.clone(), name.to_owned());
        callers.spawn(async move {
            let mut runs = 0;
            while start.elapsed().as_secs_f64() < seconds {
                host.run_chain(&name, steps).await?;
                runs += 1;
            }
            Ok(runs)
        });
    }
    let runs = callers.join_all().await.into_iter().sum::<Result<u64>>()?;
    Ok((runs, start.elapsed().as_secs_f64()))
}

/// This process's peak resident memory, where Linux reports it.
pub fn peak_rss_mb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()?.div_ceil(1024))
}
