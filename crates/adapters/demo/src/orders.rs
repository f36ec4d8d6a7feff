//! The demo's orders. They are made anew for each question and dated from today, so they never go
//! stale and are never stored.

use std::sync::OnceLock;

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use shopwright_domain::{
    CarrierStatus, CatalogEntry, Customer, Money, OrderQuery, OrderRecord, OrderStatus, Payment,
    PaymentStatus, Product, Shipment, SoldItem, StoreOrder, StoreRefund, label,
    ports::{OrderLookups, OrderPages, SourceError},
};

use crate::{Catalog, Demo};

const DAY: SignedDuration = SignedDuration::from_hours(24);

pub(crate) struct Orders {
    demo: Demo,
    catalog: Catalog,
    products: OnceLock<Result<Vec<Product>, SourceError>>,
}

/// `store, number, days ago, name, e-mail, product ids, status, carrier status, risk, percent paid,
/// percent refunded`
#[derive(Deserialize)]
struct Row(String, u32, i32, String, String, Vec<String>, OrderStatus, CarrierStatus, u8, u8, u8);

impl Orders {
    pub(crate) fn new(demo: Demo, catalog: Catalog) -> Self {
        Self { demo, catalog, products: OnceLock::new() }
    }

    fn all(&self) -> Result<Vec<OrderRecord>, SourceError> {
        let read = || CatalogEntry::products(self.catalog.entries().collect::<Result<_, _>>()?);
        let products = self.products.get_or_init(read).as_ref().map_err(Clone::clone)?;
        let rows = include_str!("../data/orders.jsonl").lines().map(serde_json::from_str::<Row>);
        let rows: Vec<Row> =
            rows.collect::<Result<_, _>>().map_err(|error| SourceError(error.to_string()))?;
        let own = rows.into_iter().filter(|row| row.0 == self.demo.name());
        let orders = own.map(|row| {
            self.order(row, products).ok_or(SourceError("a demo order is broken".into()))
        });
        orders.collect()
    }

    fn order(&self, row: Row, products: &[Product]) -> Option<OrderRecord> {
        let Row(_, number, days_ago, name, email, ids, status, carrier, risk, paid, refunded) = row;
        let item = |id: &String| {
            let product = products.iter().find(|product| product.source_id == *id)?;
            let variant = product.variants.first()?;
            let name = label(&product.title, &variant.options);
            Some(SoldItem {
                sku: variant.sku.clone(),
                name,
                quantity: 1.into(),
                price: variant.price?,
            })
        };
        let items: Vec<SoldItem> = ids.iter().map(item).collect::<Option<_>>()?;
        let total = Money::sum(items.iter().map(|item| item.price), self.catalog.currency).ok()?;
        let part = |percent: u8| total.share(percent.into(), 100.into()).ok();
        let midnight =
            Timestamp::from_second(Timestamp::now().as_second() / DAY.as_secs() * DAY.as_secs())
                .ok()?;
        let hour =
            SignedDuration::from_hours(if days_ago == 0 { 0 } else { 8 + i64::from(number % 11) });
        let day = |later: i32| midnight - DAY * (days_ago - later) + hour;
        let has_left = !matches!(carrier, CarrierStatus::NotShipped | CarrierStatus::Pending);
        let refund = part(refunded)?.non_zero().map(|amount| StoreRefund {
            amount,
            at: Some(day(3)),
            key: None,
        });
        Some(OrderRecord {
            in_store: Some(StoreOrder { id: number.to_string(), number: number.to_string() }),
            status,
            customer: Customer {
                name: name.parse().ok(),
                email: email.parse().ok(),
                ..Customer::default()
            },
            items,
            payment: Payment {
                status: Some(match (paid, refunded) {
                    (0, _) => PaymentStatus::Pending,
                    (_, 100) => PaymentStatus::Refunded,
                    _ => PaymentStatus::Paid,
                }),
                method: Some("Invoice".into()),
                captured: part(paid),
                captured_at: (paid > 0).then(|| day(0)),
                refunds: Vec::from_iter(refund),
            },
            shipment: Shipment {
                carrier: Some("Parcelway".into()),
                tracking: has_left.then(|| format!("PW{number}55{}", number % 97)),
                status: Some(carrier),
                shipped_at: has_left.then(|| day(1)),
                delivered_at: (carrier == CarrierStatus::Delivered).then(|| day(3)),
            },
            risk_score: Some(risk),
            ..OrderRecord::new(self.catalog.store.clone(), day(0), total)
        })
    }
}

#[async_trait]
impl OrderLookups for Orders {
    async fn numbered(&self, _: &str) -> Result<Vec<OrderRecord>, SourceError> {
        self.all()
    }

    fn scan<'a>(&'a self, _: &'a OrderQuery) -> OrderPages<'a> {
        stream::iter([self.all()]).boxed()
    }
}
