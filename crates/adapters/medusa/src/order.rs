//! An order as the admin API has it, and its conversion.

use async_trait::async_trait;
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::Value;
use shopwright_domain::{
    CarrierStatus, Currency, Customer, Money, MoneyError, OrderRecord, OrderStatus, Payment,
    PaymentStatus, Shipment, SoldItem, StoreOrder, StoreRefund,
    ports::{OrderReader, SourceError},
    record_text,
};

use crate::{
    Medusa,
    api::{ApiError, Path, read},
    export::EXPORT_KEY,
};

/// Without the items and their details, `fulfillment_status` comes out wrong.
pub(crate) const FIELDS: &str = "id,display_id,status,email,currency_code,created_at,metadata,total,\
    original_total,discount_total,*items,*items.detail,*shipping_address,*fulfillments,\
    *fulfillments.labels,shipping_methods.name,*payment_collections.payments,\
    *payment_collections.payments.captures,*payment_collections.payments.refunds";

#[derive(Deserialize)]
pub(crate) struct WireOrder {
    id: String,
    display_id: u64,
    status: String,
    fulfillment_status: Option<String>,
    email: Option<String>,
    currency_code: Currency,
    created_at: Timestamp,
    #[serde(default)]
    metadata: Value,
    /// Before discounts. Unlike `total`, a refund does not lower it.
    original_total: Decimal,
    discount_total: Option<Decimal>,
    items: Vec<Item>,
    #[serde(default)]
    shipping_address: Value,
    #[serde(default)]
    shipping_methods: Value,
    #[serde(default)]
    fulfillments: Vec<Fulfillment>,
    #[serde(default)]
    payment_collections: Vec<Option<Collection>>,
}

#[derive(Deserialize)]
struct Item {
    title: String,
    variant_title: Option<String>,
    variant_sku: Option<String>,
    quantity: Decimal,
    unit_price: Decimal,
}

#[derive(Deserialize)]
struct Fulfillment {
    shipped_at: Option<Timestamp>,
    delivered_at: Option<Timestamp>,
    canceled_at: Option<Timestamp>,
    #[serde(default)]
    labels: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    tracking_number: Option<String>,
}

#[derive(Deserialize)]
struct Collection {
    #[serde(default)]
    payments: Vec<WirePayment>,
}

#[derive(Deserialize)]
pub(crate) struct WirePayment {
    pub(crate) id: String,
    provider_id: String,
    #[serde(default)]
    pub(crate) captures: Vec<Transfer>,
    #[serde(default)]
    pub(crate) refunds: Vec<Transfer>,
}

#[derive(Deserialize)]
pub(crate) struct Transfer {
    pub(crate) amount: Decimal,
    created_at: Timestamp,
    status: Option<String>,
    pub(crate) idempotency_key: Option<String>,
}

impl WirePayment {
    /// Those that have moved money, or are about to.
    pub(crate) fn refunds(&self) -> impl Iterator<Item = &Transfer> {
        self.refunds
            .iter()
            .filter(|it| !matches!(it.status.as_deref(), Some("failed" | "canceled")))
    }
}

#[async_trait]
impl OrderReader for Medusa {
    async fn order(&self, id: &str) -> Result<Option<OrderRecord>, SourceError> {
        self.wire_order(id).await?.map(|order| self.record(&order)).transpose()
    }
}

impl Medusa {
    pub(crate) async fn wire_order(&self, id: &str) -> Result<Option<WireOrder>, SourceError> {
        match self.api.get::<Value>(Path::Admin(&["orders", id]), &[("fields", FIELDS)]).await {
            Err(ApiError::Refused { status: 404, .. }) => Ok(None),
            reply => read(&reply?["order"]).map(Some).map_err(SourceError),
        }
    }

    pub(crate) fn record(&self, order: &WireOrder) -> Result<OrderRecord, SourceError> {
        let fact = |key: &Option<String>| {
            let value = &order.metadata[key.as_ref()?];
            Some(value.as_str().map_or_else(|| value.to_string(), String::from))
        };
        let record = order.convert(self);
        let mut record =
            record.map_err(|e| SourceError(format!("order #{}: {e}", order.display_id)))?;
        record.risk_score =
            fact(&self.settings.risk_score_key).and_then(|it| OrderRecord::risk(&it));
        let said = fact(&self.settings.carrier_status_key).and_then(|status| status.parse().ok());
        if record.shipment.status != Some(CarrierStatus::Delivered) {
            record.shipment.status = said.or(record.shipment.status);
        }
        Ok(record)
    }
}

impl WireOrder {
    pub(crate) fn payments(&self) -> impl Iterator<Item = &WirePayment> {
        self.payment_collections.iter().flatten().flat_map(|collection| &collection.payments)
    }

    fn convert(&self, medusa: &Medusa) -> Result<OrderRecord, MoneyError> {
        let money = |amount| Money::from_major(amount, self.currency_code);
        // A return or an edit lowers the total, and its refund must not come off a second time.
        let taken = self
            .payments()
            .flat_map(|payment| &payment.captures)
            .map(|capture| capture.amount)
            .sum();
        let total =
            money((self.original_total - self.discount_total.unwrap_or_default()).max(taken))?;
        let item = |item: &Item| {
            let variant = item.variant_title.as_deref().filter(|it| *it != "Default variant");
            let name = variant.map_or(item.title.clone(), |it| format!("{} ({it})", item.title));
            Ok(SoldItem {
                sku: item.variant_sku.as_deref().and_then(record_text),
                name: record_text(&name).unwrap_or_default(),
                quantity: item.quantity,
                price: money(item.unit_price)?,
            })
        };
        let address = |keys: &[&str], between| {
            Vec::from_iter(keys.iter().filter_map(|key| self.shipping_address[key].as_str()))
                .join(between)
        };
        let parts = ["address_1", "address_2", "city", "province", "postal_code", "country_code"];
        let payment = self.payment(total)?;
        // An order's own `status` stays `pending` through payment and delivery.
        let status = match (&*self.status, self.fulfillment_status.as_deref().unwrap_or_default()) {
            ("canceled", _) => OrderStatus::Cancelled,
            (_, "delivered") => OrderStatus::Delivered,
            (_, "shipped" | "partially_delivered") => OrderStatus::Shipped,
            (_, "not_fulfilled" | "canceled" | "") if payment.captured_at.is_none() => {
                OrderStatus::Pending
            }
            _ => OrderStatus::Processing,
        };
        Ok(OrderRecord {
            in_store: Some(StoreOrder { id: self.id.clone(), number: self.display_id.to_string() }),
            export_key: self.metadata[EXPORT_KEY].as_str().map(String::from),
            status,
            customer: Customer {
                name: address(&["first_name", "last_name"], " ").parse().ok(),
                email: self.email.as_ref().and_then(|email| email.parse().ok()),
                phone: address(&["phone"], "").parse().ok(),
                address: address(&parts, ", ").parse().ok(),
            },
            items: self.items.iter().map(item).collect::<Result<_, MoneyError>>()?,
            payment,
            shipment: self.shipment(status),
            notes: self.metadata["note"].as_str().and_then(OrderRecord::note),
            is_counted_in_stock: true,
            ..OrderRecord::new(medusa.store.clone(), self.created_at, total)
        })
    }

    /// Refunds are summed from their rows, since Medusa's own summary drifts.
    fn payment(&self, total: Money) -> Result<Payment, MoneyError> {
        let money = |amount| Money::from_major(amount, self.currency_code);
        let captures = || self.payments().flat_map(|payment| &payment.captures);
        let captured = money(captures().map(|capture| capture.amount).sum())?;
        let refunds = self.payments().flat_map(WirePayment::refunds).map(|refund| {
            let key = refund.idempotency_key.clone();
            Ok(StoreRefund { amount: money(refund.amount)?, at: Some(refund.created_at), key })
        });
        let mut refunds = refunds.collect::<Result<Vec<_>, MoneyError>>()?;
        refunds.sort_by_key(|refund| refund.at);
        let refunded = Money::sum(refunds.iter().map(|refund| refund.amount), self.currency_code)?;
        let named = self.metadata["payment_method"].as_str();
        let provider = self.payments().next().map(|payment| &*payment.provider_id);
        Ok(Payment {
            status: Some(match captured {
                _ if !refunds.is_empty() && refunded >= captured => PaymentStatus::Refunded,
                _ if captured >= total => PaymentStatus::Paid,
                _ => PaymentStatus::Pending,
            }),
            method: named.or(provider).and_then(record_text),
            captured: Some(captured),
            captured_at: captures().map(|capture| capture.created_at).min(),
            refunds,
        })
    }

    fn shipment(&self, status: OrderStatus) -> Shipment {
        let parcels = || self.fulfillments.iter().filter(|parcel| parcel.canceled_at.is_none());
        let labels = parcels().flat_map(|parcel| &parcel.labels);
        let mut numbers = Vec::from_iter(labels.filter_map(|it| it.tracking_number.as_deref()));
        numbers.sort_unstable();
        let shipped_at = parcels().filter_map(|parcel| parcel.shipped_at).min();
        let is_delivered = status == OrderStatus::Delivered;
        Shipment {
            carrier: self.shipping_methods[0]["name"].as_str().and_then(record_text),
            tracking: record_text(&numbers.join(", ")),
            status: Some(match shipped_at {
                _ if is_delivered => CarrierStatus::Delivered,
                Some(_) => CarrierStatus::InTransit,
                None if parcels().next().is_some() => CarrierStatus::Pending,
                None => CarrierStatus::NotShipped,
            }),
            shipped_at,
            delivered_at: parcels().filter_map(|it| it.delivered_at).max().filter(|_| is_delivered),
        }
    }
}
