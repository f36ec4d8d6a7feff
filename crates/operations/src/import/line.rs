//! One line of an import. What it leaves out of a known order stays, and what it sets to null goes.

use std::{borrow::Cow, str::FromStr};

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde_json::{Map, Value};
use shopwright_domain::{
    CarrierStatus, Currency, Money, OrderRecord, OrderStatus, Payment, PaymentStatus, SoldItem,
    StoreOrder, StoreRefund, record_text, text,
};

use crate::{Edge, StaffStore};

const MAX_ID_CHARS: usize = 100;
const MAX_ITEMS: usize = 1_000;
const REQUIRED: [&str; 5] = ["status", "created", "currency", "items", "total"];

/// What a line may say about an order, beside its `id` and `store`.
const FACTS: [&str; 14] = [
    "status",
    "created",
    "currency",
    "items",
    "total",
    "email",
    "customer",
    "notes",
    "riskScore",
    "carrier",
    "tracking",
    "carrierStatus",
    "payment",
    "counted",
];

pub(super) struct Line {
    pub(super) id: String,
    pub(super) store: Option<String>,
    fields: Fields,
}

/// An object whose keys are in lower case and without underscores.
struct Fields(Map<String, Value>);

impl Fields {
    fn of(value: Value, name: &str) -> Result<Self, String> {
        let Value::Object(object) = value else {
            return Err(format!("{name} must be a JSON object"));
        };
        let plain = |key: String| key.trim().replace('_', "").to_lowercase();
        Ok(Self(object.into_iter().map(|(key, value)| (plain(key), value)).collect()))
    }

    fn raw(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// `name` as `read` takes it. Without the key it is `old`; null or blank is none.
    fn get<T>(
        &self,
        name: &str,
        old: Option<T>,
        what: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let text: Cow<'_, str> = match self.raw(name) {
            None => return Ok(old),
            Some(Value::Null) => return Ok(None),
            Some(Value::String(text)) => text.trim().into(),
            Some(Value::Number(number)) => number.to_string().into(),
            Some(Value::Bool(flag)) if name == "counted" => flag.to_string().into(),
            Some(_) => return Err(format!("`{name}` must be {what}")),
        };
        if text.is_empty() {
            Ok(None)
        } else {
            read(&text).map(Some).ok_or_else(|| format!("`{name}` must be {what}"))
        }
    }

    fn parsed<T: FromStr>(
        &self,
        name: &str,
        old: Option<T>,
        what: &str,
    ) -> Result<Option<T>, String> {
        self.get(name, old, what, |text| text.parse().ok())
    }

    fn state<T: FromStr>(
        &self,
        name: &str,
        old: Option<T>,
        what: &str,
    ) -> Result<Option<T>, String> {
        self.get(name, old, what, |text| text.replace([' ', '-'], "_").parse().ok())
    }

    fn label(&self, name: &str, old: Option<String>) -> Result<Option<String>, String> {
        self.get(name, old, "text", record_text)
    }

    fn money(
        &self,
        name: &str,
        old: Option<Money>,
        currency: Currency,
    ) -> Result<Option<Money>, String> {
        self.get(name, old, "an amount like 12.50, not below zero", |text| {
            // More decimals than a float's noise explains may be thousands, as in 1.234.
            Money::exact(decimal(text)?.round_dp(6), currency)
        })
    }
}

fn decimal(text: &str) -> Option<Decimal> {
    text.parse().or_else(|_| Decimal::from_scientific(text)).ok()
}

fn needed<T>(value: Option<T>, name: &str) -> Result<T, String> {
    value.ok_or_else(|| format!("`{name}` is missing"))
}

impl Line {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
        let value = serde_json::from_str(text).map_err(|error| {
            format!("it is not one JSON object, from column {}", error.column())
        })?;
        let fields = Fields::of(value, "each line")?;
        let is_id = |id: &&str| !text::code(id).is_empty() && text::line(id, MAX_ID_CHARS) == *id;
        let id = fields.get("id", None, "a number or short text", |id| {
            Some(id).filter(is_id).map(String::from)
        })?;
        let line = Self { id: needed(id, "id")?, store: fields.label("store", None)?, fields };
        match line.unknown_keys() {
            unknown
                if unknown.is_empty()
                    || FACTS.iter().any(|name| line.fields.raw(name).is_some()) =>
            {
                Ok(line)
            }
            unknown => Err(format!(
                "{} cannot be imported; the keys are {}",
                unknown.join(", "),
                FACTS.join(", ")
            )),
        }
    }

    pub(super) fn unknown_keys(&self) -> Vec<String> {
        let is_known = |key: &&String| {
            FACTS.iter().chain(&["id", "store"]).any(|name| name.eq_ignore_ascii_case(key))
        };
        self.fields
            .0
            .keys()
            .filter(|key| !is_known(key))
            .take(20)
            .map(|key| text::line(key, 40))
            .collect()
    }

    pub(super) fn applied_to(
        self,
        known: Option<&OrderRecord>,
        store: &StaffStore,
    ) -> Result<OrderRecord, String> {
        let fields = &self.fields;
        // About an order that its store is asked for, a line need only bring what the store lacks.
        if let Some(name) = REQUIRED
            .iter()
            .find(|name| known.is_none() && store.reader.is_none() && fields.raw(name).is_none())
        {
            return Err(format!("`{name}` is missing"));
        }
        let own_currency = known.map_or(store.store.currency, |order| order.total.currency());
        let currency =
            needed(fields.parsed("currency", Some(own_currency), "a code like USD")?, "currency")?;
        let mut order = known.cloned().unwrap_or_else(|| OrderRecord {
            in_store: Some(StoreOrder { id: self.id.clone(), number: self.id.clone() }),
            ..OrderRecord::new(store.id().clone(), Timestamp::UNIX_EPOCH, Money::zero(currency))
        });
        let old = order.clone();
        let customer = &mut order.customer;
        customer.email = fields.parsed("email", customer.email.take(), "an e-mail address")?;
        customer.name = fields.get("customer", customer.name.take(), "a name", |name| {
            record_text(name)?.parse().ok()
        })?;
        let is_another =
            match (fields.raw("email").and(customer.email.as_ref()), &old.customer.email) {
                (Some(new), Some(old)) => new.lowercased() != old.lowercased(),
                _ => customer.name != old.customer.name,
            };
        if old.number.is_some() && is_another {
            return Err(format!(
                "{} was placed by an agent for another customer; give this order another id",
                old.id()
            ));
        }
        if currency != old.total.currency() {
            return Err(format!(
                "the order is in {}, and its currency cannot change",
                old.total.currency()
            ));
        }
        let statuses = "pending, processing, shipped, delivered or cancelled";
        order.status = needed(fields.state("status", Some(old.status), statuses)?, "status")?;
        let created = fields.get(
            "created",
            Some(old.created),
            "a date like 2030-01-31, or a timestamp",
            |text| Some(text.parse::<Edge>().ok()?.start(&store.store.time_zone)),
        );
        let created = needed(created?, "created")?;
        order.created = if old.number.is_some() { old.created } else { created };
        order.total = needed(fields.money("total", Some(old.total), currency)?, "total")?;
        order.items =
            fields.raw("items").map_or(Ok(old.items), |items| self::items(items, currency))?;
        order.notes = fields.get("notes", old.notes, "text", OrderRecord::note)?;
        order.risk_score =
            fields.get("riskScore", old.risk_score, "a number from 0 to 100", OrderRecord::risk)?;
        let counted =
            fields.get("counted", Some(old.is_counted_in_stock), "true or false", |it| {
                it.to_lowercase().parse().ok()
            })?;
        order.is_counted_in_stock =
            counted.unwrap_or(false) && order.status != OrderStatus::Cancelled;
        order.shipment.carrier = fields.label("carrier", old.shipment.carrier)?;
        order.shipment.tracking = fields.label("tracking", old.shipment.tracking)?;
        // What the carrier said before the order moved on is no longer known to hold.
        let still_said = old.shipment.status.filter(|said| {
            order.status == old.status
                || (*said == CarrierStatus::NotShipped && order.status.is_unshipped())
        });
        let carrier = "pending, not_shipped, in_transit, delivered or exception";
        order.shipment.status = fields.state("carrierStatus", still_said, carrier)?;
        if let Some(payment) = fields.raw("payment").filter(|payment| !payment.is_null()) {
            order.payment = self::payment(payment, old.payment, order.total)
                .map_err(|cause| format!("payment: {cause}"))?;
        }
        Ok(order)
    }
}

fn items(items: &Value, currency: Currency) -> Result<Vec<SoldItem>, String> {
    let items = items.as_array().filter(|items| items.len() <= MAX_ITEMS);
    let items = items.ok_or_else(|| format!("`items` must be a list of at most {MAX_ITEMS}"))?;
    let item = |item: &Value| {
        let fields = Fields::of(item.clone(), "it")?;
        let count = |name, old| {
            fields.get(name, old, "a number above zero", |it| {
                decimal(it).filter(|it| *it > Decimal::ZERO)
            })
        };
        let sku = fields.label("sku", None)?;
        let item = SoldItem {
            name: needed(
                fields.label("name", fields.label("title", None)?)?.or(sku.clone()),
                "name",
            )?,
            sku,
            quantity: needed(count("qty", count("quantity", None)?)?, "qty")?,
            price: needed(fields.money("price", None, currency)?, "price")?,
        };
        item.price
            .share(item.quantity, Decimal::ONE)
            .map(|_| item)
            .map_err(|error| error.to_string())
    };
    items
        .iter()
        .zip(1..)
        .map(|(it, number)| item(it).map_err(|cause: String| format!("item {number}: {cause}")))
        .collect()
}

/// A refund that is known stays known, whatever a later line says.
fn payment(payment: &Value, old: Payment, total: Money) -> Result<Payment, String> {
    let fields = Fields::of(payment.clone(), "it")?;
    let currency = total.currency();
    let status =
        needed(fields.state("status", old.status, "paid, pending or refunded")?, "status")?;
    let amount = fields.money("amount", None, currency)?;
    let back = fields.money("refunded", None, currency)?;
    let paid = old.captured.and_then(Money::non_zero).unwrap_or(total);
    let nothing = Money::zero(currency);
    let (captured, told) = match (status, back) {
        (PaymentStatus::Refunded, None) => {
            (amount.unwrap_or(paid).at_least(paid), amount.unwrap_or(paid))
        }
        (PaymentStatus::Pending, back) => (nothing, back.unwrap_or(nothing)),
        (_, back) => (amount.unwrap_or(paid), back.unwrap_or(nothing)),
    };
    let known = old.refunded(currency).map_err(|error| error.to_string())?;
    let method = fields.label("method", old.method.clone())?;
    if known.non_zero().is_some() && told <= known {
        return Ok(Payment { method, ..old });
    }
    let status = match told.non_zero() {
        Some(told) if told < captured => PaymentStatus::Paid,
        Some(_) => PaymentStatus::Refunded,
        None => status,
    };
    let refunds =
        Vec::from_iter(told.non_zero().map(|amount| StoreRefund { amount, at: None, key: None }));
    Ok(Payment { status: Some(status), captured: Some(captured), refunds, method, ..old })
}
