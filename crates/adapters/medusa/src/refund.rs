//! Pays a refund, under its id as the idempotency key.

use async_trait::async_trait;
use rust_decimal::Decimal;
use serde_json::{Value, json};
use shopwright_domain::{
    Refund,
    ports::{ExportError, RefundSink},
};

use crate::{
    Medusa,
    api::Path,
    order::{WireOrder, WirePayment},
};

fn has(order: &WireOrder, refund: &Refund) -> bool {
    order
        .payments()
        .flat_map(WirePayment::refunds)
        .any(|it| it.idempotency_key.as_ref() == Some(&refund.id))
}

#[async_trait]
impl RefundSink for Medusa {
    fn moves_money(&self) -> bool {
        true
    }

    /// Medusa may refuse a repeat of a refund that it has made, so the order has the last word.
    async fn settle(&self, refund: &Refund) -> Result<(), ExportError> {
        let missing = || ExportError::Stuck("the order is not in Medusa".into());
        let id = &refund.in_store.as_ref().ok_or_else(missing)?.id;
        let order = self.wire_order(id).await?.ok_or_else(missing)?;
        if has(&order, refund) {
            return Ok(());
        }
        let covers = |payment: &&WirePayment| {
            let captured: Decimal = payment.captures.iter().map(|capture| capture.amount).sum();
            let left = captured - payment.refunds().map(|refund| refund.amount).sum::<Decimal>();
            // Medusa keeps fractions of a cent, which the order's total was rounded from.
            left + Decimal::new(5, refund.amount.currency().decimals() + 1) >= refund.amount.major()
        };
        let payment = order.payments().find(covers).ok_or_else(|| {
            ExportError::Stuck(format!(
                "no one payment in Medusa has {} left to refund",
                refund.amount
            ))
        })?;
        let body = json!({ "amount": refund.amount.to_f64(), "idempotency_key": refund.id, "note": refund.reason });
        let paying = self
            .api
            .post::<Value>(Path::Admin(&["payments", &payment.id, "refund"]), "id", &body)
            .await;
        match (self.wire_order(id).await?, paying) {
            (Some(order), _) if has(&order, refund) => Ok(()),
            (_, Err(error)) => Err(error.into()),
            (_, Ok(_)) => {
                Err(ExportError::Stuck("Medusa's payment provider did not make the refund".into()))
            }
        }
    }
}
