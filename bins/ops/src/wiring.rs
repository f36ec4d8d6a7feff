//! From a config to a tenant's desk.

use shopwright_config::Config;
use shopwright_domain::TenantId;
use shopwright_mcp_transport::Toolbox;
use shopwright_operations::{Desk, Payer, Refunds, StaffStore};
use shopwright_storage::{Database, Storage};

pub(crate) struct Tenant {
    pub(crate) storage: Storage,
    pub(crate) desk: Desk,
    pub(crate) refunds: Refunds,
}

impl Tenant {
    pub(crate) async fn open(
        config: &Config,
        database: &Database,
        id: &TenantId,
    ) -> anyhow::Result<Self> {
        let stores = config.stores_of(id);
        let storage = database.tenant(id).await?;
        let staff_stores =
            stores.iter().map(|it| StaffStore::new(&it.connected, it.refund_policy.clone()));
        let desk = Desk::new(storage.read_only(), staff_stores.collect());
        let payers = stores.into_iter().filter_map(|it| {
            Some(Payer {
                store: it.connected.store.id,
                sink: it.connected.refunds?,
                plan: it.export,
            })
        });
        let refunds = Refunds::new(desk.clone(), storage.clone(), payers.collect());
        Ok(Self { storage, desk, refunds })
    }

    pub(crate) fn toolbox(&self, allow_refunds: bool) -> Toolbox {
        shopwright_ops_tools::toolbox(
            self.desk.clone(),
            allow_refunds.then(|| self.refunds.clone()),
        )
    }
}
