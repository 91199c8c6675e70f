//! How figures are taken. It knows no engine, since the Restate harness compiles it too. The peers
//! in other languages follow it in `method.ts` and `method.py`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::sleep;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub const IN_FLIGHT: usize = 64;
pub const CHILDREN: u64 = 100;

/// What the workloads of plain sequences need.
pub trait Chains: Send + Sync + 'static {
    /// Runs a sequence of steps, and checks its result.
    fn chain(&self, steps: u64) -> impl Future<Output = Result<()>> + Send;
}

/// An engine under comparison. Each action ends once it holds the run's checked result.
pub trait Peer: Chains {
    /// Runs a parent that joins [`CHILDREN`] children of one step.
    async fn parent(&self) -> Result<()>;
    /// Starts a run that waits for a signal, and answers the action that sends it.
    async fn park(&self, n: usize) -> Result<impl Future<Output = Result<()>>>;
}

#[derive(Clone, Copy)]
pub struct Pace {
    /// How long a timed phase lasts.
    pub seconds: f64,
    /// The factor on populations, repetitions and warm-ups. Figures compare only at 1.
    pub scale: f64,
}

impl Pace {
    pub fn count(self, full: usize) -> usize {
        (full as f64 * self.scale).ceil() as usize
    }
}

pub async fn throughput(peer: &Arc<impl Chains>, steps: u64, pace: Pace) -> Result<Value> {
    let (warm, _) = flood(peer, steps, 3.0 * pace.scale, IN_FLIGHT).await?;
    let (runs, took) = flood(peer, steps, pace.seconds, IN_FLIGHT).await?;
    Ok(
        json!({"runs_per_s": runs as f64 / took, "steps_per_s": (runs * steps) as f64 / took, "total_runs": warm + runs}),
    )
}

pub async fn latency(peer: &Arc<impl Chains>, pace: Pace) -> Result<Value> {
    flood(peer, 3, 2.0 * pace.scale, 1).await?;
    Ok(spread(&sample(|| peer.chain(3), pace.seconds / 2.0, pace.count(30), 1000).await?))
}

pub async fn children(peer: &Arc<impl Peer>, pace: Pace) -> Result<Value> {
    sample(|| peer.parent(), pace.scale, 1, 20).await?;
    let ms = sample(|| peer.parent(), pace.seconds / 4.0, pace.count(3), 20).await?;
    Ok(json!({"s_per_parent": rank(&ms, 0.5) / 1000.0, "samples": ms.len()}))
}

pub async fn wake(peer: &Arc<impl Peer>, pace: Pace) -> Result<Value> {
    let (warm, samples) = (pace.count(10), pace.count(50));
    let (mut parked, mut ms) = (Vec::new(), Vec::new());
    for n in 0..warm + samples {
        parked.push(peer.park(n).await?);
    }
    sleep(Duration::from_secs_f64(pace.scale)).await;
    for signal in parked {
        pause(ms.len()).await;
        ms.push(timed(signal).await?);
    }
    Ok(json!({"p50_ms": rank(&ms[warm..], 0.5), "samples": samples}))
}

pub async fn long(peer: &Arc<impl Chains>, pace: Pace) -> Result<Value> {
    flood(peer, 10, pace.scale, 1).await?;
    Ok(json!({
        "ms_per_step_100": timed(peer.chain(100)).await? / 100.0,
        "ms_per_step_1000": timed(peer.chain(1000)).await? / 1000.0,
    }))
}

pub fn expect(found: Option<u64>, wanted: u64) -> Result<()> {
    if found == Some(wanted) {
        Ok(())
    } else {
        Err(format!("expected the result {wanted}, found {found:?}").into())
    }
}

/// The sample at a quantile, by nearest rank.
pub fn rank(samples: &[f64], quantile: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(quantile * sorted.len() as f64).ceil() as usize - 1]
}

pub fn spread(ms: &[f64]) -> Value {
    json!({"p50_ms": rank(ms, 0.5), "p99_ms": rank(ms, 0.99), "samples": ms.len()})
}

/// A few uneven milliseconds, so that samples fall out of step with any timer.
pub async fn pause(sample: usize) {
    sleep(Duration::from_millis(2 + sample as u64 * 7 % 5)).await;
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

/// Keeps `width` chains in flight. Answers how many finished, and in how many seconds.
pub async fn flood(peer: &Arc<impl Chains>, steps: u64, seconds: f64, width: usize) -> Result<(u64, f64)> {
    let (mut callers, start) = (JoinSet::new(), Instant::now());
    for peer in std::iter::repeat_n(peer.clone(), width) {
        callers.spawn(async move {
            let mut runs = 0;
            while start.elapsed().as_secs_f64() < seconds {
                peer.chain(steps).await?;
                runs += 1;
            }
            Ok(runs)
        });
    }
    let runs = callers.join_all().await.into_iter().sum::<Result<u64>>()?;
    Ok((runs, start.elapsed().as_secs_f64()))
}

/// This process's resident memory, where Linux reports it: `VmRSS` now, or `VmHWM` at its peak.
pub fn memory_mb(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once(field)?.1.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}
