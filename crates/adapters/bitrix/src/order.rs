//! An order as Bitrix has it, and its conversion.

use async_trait::async_trait;
use rust_decimal::Decimal;
use serde_json::{Value, json};
use shopwright_domain::{
    CarrierStatus, Currency, Customer, Money, MoneyError, OrderRecord, OrderStatus, Payment,
    PaymentStatus, Shipment, SoldItem, StoreOrder, StoreRefund,
    ports::{OrderReader, SourceError},
    record_text,
};

use crate::{Bitrix, setup::Detail, wire::Loose};

/// The documentation gives both for "no such order".
const NO_SUCH_ORDER: [&str; 2] = ["200540400001", "201240400001"];

/// Every order also has a `system` shipment, which holds whatever is in no other.
pub(crate) fn shipments(order: &Value) -> impl Iterator<Item = &Value> {
    order["shipments"].items().iter().filter(|it| !it["system"].is("Y") && !it["canceled"].is("Y"))
}

pub(crate) fn in_store(order: &Value) -> StoreOrder {
    let id = order["id"].owned().unwrap_or_default();
    StoreOrder { number: order["accountNumber"].owned().unwrap_or_else(|| id.clone()), id }
}

#[async_trait]
impl OrderReader for Bitrix {
    async fn order(&self, id: &str) -> Result<Option<OrderRecord>, SourceError> {
        let Ok(id) = id.parse() else { return Ok(None) };
        let Some(order) = self.whole_order(id).await? else { return Ok(None) };
        self.record(&order, &self.details(None).await?).map(Some)
    }
}

impl Bitrix {
    pub(crate) async fn whole_order(&self, id: u64) -> Result<Option<Value>, SourceError> {
        match self.api.call(("sale.order.get", json!({ "id": id }))).await {
            Err(error) if NO_SUCH_ORDER.iter().any(|code| error.is(code)) => Ok(None),
            reply => Ok(reply?.get_mut("order").map(Value::take)),
        }
    }

    pub(crate) fn record(
        &self,
        order: &Value,
        details: &[(u64, Detail)],
    ) -> Result<OrderRecord, SourceError> {
        let fault =
            |cause: &dyn std::fmt::Display| SourceError(format!("order {}: {cause}", order["id"]));
        let created = order["dateInsert"].time().ok_or_else(|| fault(&"it has no date"))?;
        let currency = order["currency"].text().unwrap_or_default().replace("RUR", "RUB").parse();
        let currency: Currency = currency.map_err(|error| fault(&error))?;
        let money =
            |amount: &Value| Money::from_major(amount.decimal().unwrap_or_default(), currency);
        let values = order["propertyValues"].items();
        let detail = |wanted: Detail| {
            let is_it = |it: &&Value| {
                details
                    .iter()
                    .any(|own| Some(own) == it["orderPropsId"].id().map(|id| (id, wanted)).as_ref())
            };
            values.iter().filter(is_it).find_map(|it| it["value"].items().first()?.owned())
        };
        let fact = |code: &Option<String>| {
            values.iter().find(|it| code.as_ref().is_some_and(|code| it["code"].is(code)))?["value"]
                .owned()
        };
        let item = |line: &Value| {
            Ok(SoldItem {
                sku: None,
                name: line["name"].text().and_then(|name| record_text(&name)).unwrap_or_default(),
                quantity: line["quantity"].decimal().unwrap_or_default(),
                price: money(&line["price"])?,
            })
        };
        let items: Result<Vec<_>, MoneyError> =
            order["basketItems"].items().iter().map(item).collect();
        let payment = payment(order, currency).map_err(|e| fault(&e))?;
        let mut shipment = shipment(order);
        let is_shipped = order["deducted"].is("Y")
            || (shipment.shipped_at.is_some() && shipments(order).all(|it| it["deducted"].is("Y")));
        // Only N and F mean the same in every shop.
        let status = match order["statusId"].text().as_deref() {
            _ if order["canceled"].is("Y") => OrderStatus::Cancelled,
            Some("F") => OrderStatus::Delivered,
            _ if is_shipped => OrderStatus::Shipped,
            Some("N") if payment.captured_at.is_none() && !order["payed"].is("Y") => {
                OrderStatus::Pending
            }
            _ => OrderStatus::Processing,
        };
        shipment.status = match status {
            OrderStatus::Delivered => Some(CarrierStatus::Delivered),
            _ => fact(&self.settings.carrier_status_key)
                .and_then(|it| it.parse().ok())
                .or(shipment.status),
        };
        let notes = Vec::from_iter(
            ["userDescription", "comments"].iter().filter_map(|it| order[it].text()),
        );
        Ok(OrderRecord {
            in_store: Some(in_store(order)),
            export_key: order["xmlId"].owned(),
            status,
            customer: Customer {
                name: detail(Detail::Name).and_then(|it| it.parse().ok()),
                email: detail(Detail::Email).and_then(|it| it.parse().ok()),
                phone: detail(Detail::Phone).and_then(|it| it.parse().ok()),
                address: detail(Detail::Address).and_then(|it| it.parse().ok()),
            },
            items: items.map_err(|error| fault(&error))?,
            payment,
            shipment,
            notes: OrderRecord::note(&notes.join(" ")),
            risk_score: fact(&self.settings.risk_score_key).and_then(|it| OrderRecord::risk(&it)),
            is_counted_in_stock: is_shipped
                || status == OrderStatus::Delivered
                || is_reserved(order),
            ..OrderRecord::new(
                self.store.clone(),
                created,
                money(&order["price"]).map_err(|e| fault(&e))?,
            )
        })
    }
}

/// When a shop reserves stock is its own setting.
fn is_reserved(order: &Value) -> bool {
    order["basketItems"].items().iter().all(|line| {
        let packed = order["shipments"].items().iter().flat_map(|it| it["shipmentItems"].items());
        let packed = packed.filter(|item| item["basketId"].id() == line["id"].id());
        let in_shipments: Decimal =
            packed.filter_map(|item| item["reservedQuantity"].decimal()).sum();
        let own: Decimal =
            line["reservations"].items().iter().filter_map(|it| it["quantity"].decimal()).sum();
        Some(in_shipments.max(own)) >= line["quantity"].decimal()
    })
}

/// A payment is returned whole, and is then no longer marked as paid.
fn payment(order: &Value, currency: Currency) -> Result<Payment, MoneyError> {
    let payments = order["payments"].items();
    let sum = |it: &Value| Money::from_major(it["sum"].decimal().unwrap_or_default(), currency);
    let is_returned = |it: &&Value| it["isReturn"].is("Y") || it["isReturn"].is("P");
    let received = || payments.iter().filter(|it| it["paid"].is("Y") || is_returned(it));
    let refund =
        |it| Ok(StoreRefund { amount: sum(it)?, at: it["payReturnDate"].time(), key: None });
    let refunds =
        payments.iter().filter(is_returned).map(refund).collect::<Result<Vec<_>, MoneyError>>()?;
    Ok(Payment {
        status: Some(match order["payed"].is("Y") {
            _ if !refunds.is_empty() && refunds.len() == received().count() => {
                PaymentStatus::Refunded
            }
            true => PaymentStatus::Paid,
            false => PaymentStatus::Pending,
        }),
        method: payments.iter().find_map(|it| record_text(&it["paySystemName"].text()?)),
        captured: Some(Money::sum(received().map(sum).collect::<Result<Vec<_>, _>>()?, currency)?),
        captured_at: received().filter_map(|payment| payment["datePaid"].time()).min(),
        refunds,
    })
}

fn shipment(order: &Value) -> Shipment {
    let sent = || shipments(order).filter(|it| it["deducted"].is("Y"));
    let numbers = Vec::from_iter(shipments(order).filter_map(|it| it["trackingNumber"].text()));
    Shipment {
        carrier: shipments(order).find_map(|it| record_text(&it["deliveryName"].text()?)),
        tracking: record_text(&numbers.join(", ")),
        status: Some(if sent().next().is_some() {
            CarrierStatus::InTransit
        } else {
            CarrierStatus::NotShipped
        }),
        shipped_at: sent().filter_map(|it| it["dateDeducted"].time()).min(),
        delivered_at: None,
    }
}
