//! An order takes several calls, with no transaction and no idempotency key. So each attempt reads
//! what is there, adds the first thing that is missing, and reads again.

use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use shopwright_domain::{
    MethodName, Money, Order, QuoteLine, StoreOrder,
    ports::{Export, ExportError, OrderSink},
};

use crate::{
    Bitrix,
    api::{Call, PAGE_SIZE},
    order::{in_store, shipments},
    setup::{DELIVERY, Detail, PAYMENT},
    wire::Loose,
};

const CLOCK_SKEW: SignedDuration = SignedDuration::from_hours(24);

/// The ids that an order's parts take in this portal.
struct Plan<'a> {
    export: &'a Export<'a>,
    delivery: Option<u64>,
    payment: Option<u64>,
}

#[async_trait]
impl OrderSink for Bitrix {
    async fn send(&self, export: Export<'_>) -> Result<Option<StoreOrder>, ExportError> {
        let purchase = &export.order.purchase;
        let delivery = self
            .method(
                DELIVERY,
                MethodName { id: &purchase.delivery.id, name: &purchase.delivery.name },
            )
            .await?;
        let payment = self
            .method(PAYMENT, MethodName { id: &purchase.payment.id, name: &purchase.payment.name })
            .await?;
        let plan = Plan {
            export: &export,
            delivery: delivery.map_err(ExportError::Stuck)?,
            payment: payment.map_err(ExportError::Stuck)?,
        };
        let (person_type, _) = self.person_type().await?;
        let details = self.details(Some(person_type)).await?;
        let id = match self.find(&export).await? {
            Some(id) => id,
            None => self.create(&export, person_type, &details).await?,
        };
        let mut last = None;
        let mut has_details = false;
        loop {
            let deleted =
                || ExportError::Stuck(format!("its order {id} has been deleted in Bitrix"));
            let order = self.whole_order(id).await?.ok_or_else(deleted)?;
            if order["canceled"].is("Y") {
                return Ok(Some(in_store(&order)));
            }
            // This erases whatever it leaves out, so it is not repeated once the order has lines.
            if !std::mem::replace(&mut has_details, true) && order["basketItems"].items().is_empty()
            {
                self.api.call(properties(id, &details, export.order)).await?;
            }
            let Some((step, calls)) = plan.next_step(&order) else { return plan.verify(&order) };
            if last.replace((step, calls.clone())).is_some_and(|last| last == (step, calls.clone()))
            {
                return Err(ExportError::Stuck(format!(
                    "Bitrix does not keep the {step} of its order {id}"
                )));
            }
            export.ensure_settled(step)?;
            export.journal.begin(step).await?;
            self.api.batch(&calls).await?;
        }
    }
}

impl Bitrix {
    /// The order that an earlier attempt began. Its `xmlId` is not unique, and the filter on it may
    /// be ignored, so the rows themselves are compared, back to before the order was placed.
    async fn find(&self, export: &Export<'_>) -> Result<Option<u64>, ExportError> {
        let since = export.order.placed_at.saturating_sub(CLOCK_SKEW).unwrap_or(Timestamp::MIN);
        let mut found = Vec::new();
        let mut before = None;
        loop {
            let (page, oldest) = self.headers(json!({ "=xmlId": export.key }), before).await?;
            found.extend(
                page.iter().filter(|it| it["xmlId"].is(export.key)).filter_map(|it| it["id"].id()),
            );
            before = oldest
                .filter(|_| page.last().is_some_and(|it| it["dateInsert"].time() >= Some(since)));
            if before.is_none() {
                break;
            }
        }
        match (&found[..], &export.checkpoint) {
            ([], Some(begun)) if begun.step != "order" => {
                Err(ExportError::Stuck("it was begun in Bitrix, and is no longer there".into()))
            }
            ([] | [_], _) => Ok(found.pop()),
            _ => Err(ExportError::Stuck(format!(
                "Bitrix has it more than once, under the ids {found:?}"
            ))),
        }
    }

    async fn create(
        &self,
        export: &Export<'_>,
        person_type: u64,
        details: &[(u64, Detail)],
    ) -> Result<u64, ExportError> {
        export.ensure_settled("order")?;
        let order = export.order;
        let purchase = &export.order.purchase;
        let mut comments = format!(
            "Shopwright {}. Delivery: {}. Payment: {}.{}",
            order.number,
            purchase.delivery.name,
            purchase.payment.name,
            if order.gift { " A gift." } else { "" }
        );
        // What the portal has no property for must still reach the staff.
        let homeless = [Detail::Name, Detail::Email, Detail::Phone, Detail::Address].into_iter();
        let homeless = homeless.filter(|detail| details.iter().all(|(_, own)| own != detail));
        comments.extend(
            homeless.filter_map(|it| it.value(&order.recipient)).map(|it| format!(" {it}.")),
        );
        let fields = json!({
            "lid": self.site().await?,
            "personTypeId": person_type,
            "currency": purchase.total.currency(),
            "xmlId": export.key,
            "userDescription": order.note.as_deref().unwrap_or_default(),
            "comments": comments,
        });
        export.journal.begin("order").await?;
        let made = self.api.call(("sale.order.add", json!({ "fields": fields }))).await?;
        made["order"]["id"]
            .id()
            .ok_or_else(|| ExportError::Later("Bitrix did not name the order".into()))
    }
}

fn properties(id: u64, details: &[(u64, Detail)], order: &Order) -> Call {
    let values = details.iter().filter_map(|(property, detail)| {
        Some(json!({ "orderPropsId": property, "value": detail.value(&order.recipient)? }))
    });
    let fields = json!({ "order": { "id": id, "propertyValues": Vec::from_iter(values) } });
    ("sale.propertyvalue.modify", json!({ "fields": fields }))
}

impl Plan<'_> {
    /// The first part that `order` lacks, and the calls that add it.
    fn next_step(&self, order: &Value) -> Option<(&'static str, Vec<Call>)> {
        let purchase = &self.export.order.purchase;
        let id = &order["id"];
        let basket = order["basketItems"].items();
        let add = |method, part: &str, mut fields: Value| {
            fields["xmlId"] = json!(format!("{}-{part}", self.export.key));
            (method, json!({ "fields": fields }))
        };
        let is_missing = |line: &&QuoteLine| {
            !basket.iter().any(|it| it["productId"].is(&line.variant_source_id))
        };
        // The price is fixed, so that the order is what the shopper agreed to.
        let lines = purchase.lines.iter().filter(is_missing).map(|line| {
            let fields = json!({
                "orderId": id, "productId": line.variant_source_id, "name": line.label(),
                "quantity": line.quantity, "currency": line.price.currency(), "customPrice": "Y",
                "price": line.price.to_f64(), "basePrice": line.price.to_f64(), "discountPrice": 0,
                "vatIncluded": "Y",
            });
            add("sale.basketitem.add", &line.variant_source_id, fields)
        });
        let shipment = shipments(order).next();
        let new_shipment = self.delivery.filter(|_| shipment.is_none()).map(|service| {
            let price = purchase.delivery_cost.map_or(0.0, Money::to_f64);
            let fields = json!({
                "orderId": id, "deliveryId": service, "allowDelivery": "N", "deducted": "N",
                "customPriceDelivery": "Y", "basePriceDelivery": price, "priceDelivery": price,
            });
            add("sale.shipment.add", "shipment", fields)
        });
        let is_packed = |line: &Value| {
            let packed = shipments(order).flat_map(|it| it["shipmentItems"].items());
            packed.into_iter().any(|item| item["basketId"].id() == line["id"].id())
        };
        let items = basket.iter().filter(|line| self.delivery.is_some() && !is_packed(line)).filter_map(|line| {
            let fields = json!({
                "orderDeliveryId": shipment?["id"], "basketId": line["id"], "quantity": line["quantity"],
            });
            Some(add("sale.shipmentitem.add", &format!("item-{}", line["id"].id()?), fields))
        });
        let payment = self.payment.filter(|_| order["payments"].items().is_empty()).map(|system| {
            let fields = json!({ "orderId": id, "paySystemId": system, "sum": purchase.total.to_f64(), "paid": "N" });
            add("sale.payment.add", "payment", fields)
        });
        let steps = [
            ("lines", Vec::from_iter(lines.take(PAGE_SIZE))),
            ("shipment", Vec::from_iter(new_shipment)),
            ("shipment items", Vec::from_iter(items.take(PAGE_SIZE))),
            ("payment", Vec::from_iter(payment)),
        ];
        steps.into_iter().find(|(_, calls)| !calls.is_empty())
    }

    fn verify(&self, order: &Value) -> Result<Option<StoreOrder>, ExportError> {
        let purchase = &self.export.order.purchase;
        let basket = order["basketItems"].items();
        let made = in_store(order);
        let is_there = |line: &QuoteLine| {
            basket.iter().any(|it| {
                it["productId"].is(&line.variant_source_id)
                    && it["quantity"].decimal() == Some(line.quantity.into())
            })
        };

        let total = order["price"].decimal().unwrap_or_default();
        let difference =
            if basket.len() != purchase.lines.len() || !purchase.lines.iter().all(is_there) {
                "other lines than the shopper ordered".into()
            } else if Money::from_major(total, purchase.total.currency()) != Ok(purchase.total) {
                format!("a total of {total}, and the shopper agreed to {}", purchase.total)
            } else {
                return Ok(Some(made));
            };
        Err(ExportError::Stuck(format!("its order {} in Bitrix has {difference}", made.number)))
    }
}
