//! The same load as `seq10`, from many organizations.

use std::sync::Arc;

use serde_json::Value;

use crate::host::{Bench, Host, each};
use crate::method::{Chains, IN_FLIGHT, Result, throughput};
use crate::workflows::chain;

/// Each run is that of any one of them.
impl Chains for Vec<Arc<Host>> {
    async fn chain(&self, steps: u64) -> Result<()> {
        self[fastrand::usize(..self.len())].chain(steps).await
    }
}

pub async fn tenants(bench: &Bench) -> Result<Value> {
    let (host, count) = (bench.host().await?, bench.pace.count(5000));
    let tenants = each(&host, count, IN_FLIGHT, |host, n| async move {
        let tenant = Host::open(host.runtime.clone(), &format!("tenant-{n}")).await?;
        tenant.publish([chain(10)]).await?;
        tenant.chain(10).await.map(|()| tenant)
    });
    let mut figures = throughput(&Arc::new(tenants.await?), 10, bench.pace).await?;
    figures["organizations"] = count.into();
    Ok(figures)
}
