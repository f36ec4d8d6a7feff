//! Refunds and escalations.

use std::collections::HashMap;

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use shopwright_domain::{Escalation, EscalationStatus, Refund, RefundState, StoreId};

use crate::{
    Connection, StorageError, Transaction,
    schema::{escalations, refunds},
};

fn decode<T: DeserializeOwned>(bodies: Vec<String>) -> Result<Vec<T>, StorageError> {
    bodies.iter().map(|body| Ok(serde_json::from_str(body)?)).collect()
}

impl Connection {
    /// The refunds of the order `id`, oldest first.
    pub async fn refunds_of(
        &mut self,
        store: &StoreId,
        id: &str,
    ) -> Result<Vec<Refund>, StorageError> {
        Ok(self.refunds_by_order(store, vec![id.into()]).await?.remove(id).unwrap_or_default())
    }

    /// The refunds of those of the orders `ids` that have any, oldest first.
    pub async fn refunds_by_order(
        &mut self,
        store: &StoreId,
        ids: Vec<String>,
    ) -> Result<HashMap<String, Vec<Refund>>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = refunds::table
            .filter(refunds::tenant.eq(tenant).and(refunds::store.eq(store.as_str())))
            .filter(refunds::order_id.eq_any(ids));
        let mut all: Vec<Refund> = decode(rows.select(refunds::body).load(db).await?)?;
        all.sort_by_key(|refund| refund.made_at);
        let mut by_order: HashMap<String, Vec<Refund>> = HashMap::new();
        for refund in all {
            by_order.entry(refund.order_id.clone()).or_default().push(refund);
        }
        Ok(by_order)
    }

    /// The newest `limit` refunds of `store` in `state`.
    pub async fn refunds_in(
        &mut self,
        store: &StoreId,
        state: RefundState,
        limit: u32,
    ) -> Result<Vec<Refund>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = refunds::table
            .filter(refunds::tenant.eq(tenant).and(refunds::store.eq(store.as_str())))
            .filter(refunds::state.eq(<&str>::from(state)));
        decode(
            rows.order(refunds::made_at.desc())
                .limit(limit.into())
                .select(refunds::body)
                .load(db)
                .await?,
        )
    }

    /// The store and the customer of each refund that the policy has allowed since `since`.
    pub async fn automatic_refunds(
        &mut self,
        since: Timestamp,
    ) -> Result<Vec<(String, Option<i64>)>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = refunds::table
            .filter(refunds::tenant.eq(tenant).and(refunds::automatic.eq(true)))
            .filter(refunds::made_at.ge(since.as_microsecond()))
            .filter(refunds::state.ne(<&str>::from(RefundState::Failed)));
        Ok(rows.select((refunds::store, refunds::customer)).load(db).await?)
    }

    /// The escalations of the order `id`, oldest first.
    pub async fn escalations_of(
        &mut self,
        store: &StoreId,
        id: &str,
    ) -> Result<Vec<Escalation>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = escalations::table
            .filter(escalations::tenant.eq(tenant).and(escalations::store.eq(store.as_str())))
            .filter(escalations::order_id.eq(id));
        let mut all: Vec<Escalation> = decode(rows.select(escalations::body).load(db).await?)?;
        all.sort_by_key(|escalation| escalation.made_at);
        Ok(all)
    }

    /// The escalation `id`.
    pub async fn escalation(&mut self, id: &str) -> Result<Option<Escalation>, StorageError> {
        let (tenant, db) = self.parts();
        Ok(decode(escalations::table.find((tenant, id)).select(escalations::body).load(db).await?)?
            .pop())
    }

    /// A page of the escalations of `stores` that have `status`, oldest first, and how many there are.
    pub async fn escalations(
        &mut self,
        stores: &[&StoreId],
        status: EscalationStatus,
        limit: u32,
        offset: u32,
    ) -> Result<(Vec<Escalation>, i64), StorageError> {
        let (tenant, db) = self.parts();
        let rows = escalations::table
            .filter(
                escalations::tenant.eq(tenant).and(escalations::status.eq(<&str>::from(status))),
            )
            .filter(
                escalations::store
                    .eq_any(Vec::from_iter(stores.iter().map(|store| store.as_str()))),
            );
        let page = rows
            .clone()
            .order((escalations::made_at, escalations::id))
            .limit(limit.into())
            .offset(offset.into());
        Ok((
            decode(page.select(escalations::body).load(db).await?)?,
            rows.count().get_result(db).await?,
        ))
    }
}

impl Transaction {
    /// Adds `refund`, which counts against the daily cap of `customer`; or brings it up to date.
    pub async fn save_refund(
        &mut self,
        refund: &Refund,
        customer: Option<i64>,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = (
            refunds::tenant.eq(tenant.to_owned()),
            refunds::id.eq(refund.id.clone()),
            refunds::store.eq(refund.store.to_string()),
            refunds::order_id.eq(refund.order_id.clone()),
            refunds::state.eq(<&str>::from(refund.state)),
            refunds::automatic.eq(refund.escalation.is_none()),
            refunds::customer.eq(customer),
            refunds::made_at.eq(refund.made_at.as_microsecond()),
            refunds::body.eq(serde_json::to_string(refund)?),
        );
        execute_on_either!(
            db,
            diesel::insert_into(refunds::table)
                .values(row)
                .on_conflict((refunds::tenant, refunds::id))
                .do_update()
                .set((
                    refunds::state.eq(excluded(refunds::state)),
                    refunds::body.eq(excluded(refunds::body))
                ))
        )?;
        Ok(())
    }

    /// Adds `escalation`, or brings it up to date.
    pub async fn save_escalation(&mut self, escalation: &Escalation) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = (
            escalations::tenant.eq(tenant.to_owned()),
            escalations::id.eq(escalation.id.clone()),
            escalations::store.eq(escalation.store.to_string()),
            escalations::order_id.eq(escalation.order_id.clone()),
            escalations::status.eq(<&str>::from(escalation.status)),
            escalations::made_at.eq(escalation.made_at.as_microsecond()),
            escalations::body.eq(serde_json::to_string(escalation)?),
        );
        execute_on_either!(
            db,
            diesel::insert_into(escalations::table)
                .values(row)
                .on_conflict((escalations::tenant, escalations::id))
                .do_update()
                .set((
                    escalations::status.eq(excluded(escalations::status)),
                    escalations::body.eq(excluded(escalations::body))
                ))
        )?;
        Ok(())
    }
}
