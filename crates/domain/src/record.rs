//! An order as the store's staff know it, wherever it was placed.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::{
    Email, Money, Order, OrderNumber, PersonName, Phone, QuoteLine, StoreId, StoreOrder, text,
};

const MAX_LABEL_CHARS: usize = 300;
const MAX_NOTE_CHARS: usize = 2_000;
const PHONE_DIGITS: usize = 7;

/// What is known of an order. `None` is "not known", never "none" or zero.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OrderRecord {
    /// The store that sold it.
    pub store: StoreId,
    /// Shopwright's number, if an agent placed it.
    pub number: Option<OrderNumber>,
    /// What the store's own system calls it, if it is there.
    pub in_store: Option<StoreOrder>,
    /// The key under which it is exported, or whatever its store has in that place.
    pub export_key: Option<String>,
    /// When it was placed.
    pub created: Timestamp,
    /// How far the store has got with it.
    pub status: OrderStatus,
    /// Who bought.
    pub customer: Customer,
    /// What they bought.
    pub items: Vec<SoldItem>,
    /// What they were to pay, before any refund.
    pub total: Money,
    /// What they have paid.
    pub payment: Payment,
    /// Where the goods are.
    pub shipment: Shipment,
    /// Free text, which may hold personal data.
    pub notes: Option<String>,
    /// How likely the customer is to defraud, from 0 to 100.
    pub risk_score: Option<u8>,
    /// The store's own stock count takes the order into account.
    pub is_counted_in_stock: bool,
}

/// Who bought.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Customer {
    pub name: Option<PersonName>,
    pub email: Option<Email>,
    pub phone: Option<Phone>,
    pub address: Option<crate::Private>,
}

/// One line of an order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SoldItem {
    /// Its stock-keeping unit.
    pub sku: Option<String>,
    /// The product, with its options.
    pub name: String,
    /// How many units; some stores sell by weight.
    pub quantity: rust_decimal::Decimal,
    /// The price of one.
    pub price: Money,
}

/// The money side of an order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Payment {
    /// Where it stands.
    pub status: Option<PaymentStatus>,
    /// How it is paid.
    pub method: Option<String>,
    /// What the store has received.
    pub captured: Option<Money>,
    /// When it first received any.
    pub captured_at: Option<Timestamp>,
    /// What the store says that it has paid back.
    pub refunds: Vec<StoreRefund>,
}

/// Money that a store has paid back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreRefund {
    /// How much.
    pub amount: Money,
    /// When.
    pub at: Option<Timestamp>,
    /// Shopwright's id for it, if it was made through Shopwright.
    pub key: Option<String>,
}

/// The goods' side of an order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Shipment {
    pub carrier: Option<String>,
    pub tracking: Option<String>,
    pub status: Option<CarrierStatus>,
    pub shipped_at: Option<Timestamp>,
    pub delivered_at: Option<Timestamp>,
}

macro_rules! states {
    ($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[derive(Display, EnumString, IntoStaticStr, VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        pub enum $name { $($(#[$meta])* $variant,)* }
    };
}

states! {
    /// How far the store has got with an order.
    OrderStatus {
        /// Placed, and not yet worked on.
        Pending,
        /// Paid or being packed.
        Processing,
        /// All of it is on its way.
        Shipped,
        /// All of it has arrived.
        Delivered,
        /// It will not be fulfilled.
        #[strum(to_string = "cancelled", serialize = "canceled")]
        Cancelled,
    }
}

states! {
    /// Where a payment stands.
    PaymentStatus {
        /// The money has not been received, or not all of it.
        Pending,
        /// It has.
        Paid,
        /// All of it has been paid back.
        Refunded,
    }
}

states! {
    /// What the carrier says.
    CarrierStatus {
        /// It has a label, and not yet the parcel.
        Pending,
        /// Nothing has been handed over.
        NotShipped,
        /// The parcel is on its way.
        InTransit,
        /// It has arrived.
        Delivered,
        /// It is lost, damaged or undeliverable.
        Exception,
    }
}

impl Payment {
    /// What the store says that it has paid back, in all.
    pub fn refunded(&self, currency: crate::Currency) -> Result<Money, crate::MoneyError> {
        Money::sum(self.refunds.iter().map(|refund| refund.amount), currency)
    }
}

impl OrderStatus {
    /// Whether the goods are still with the store, and to be sent.
    pub fn is_unshipped(self) -> bool {
        matches!(self, Self::Pending | Self::Processing)
    }

    /// Whether the goods have left the store.
    pub fn has_shipped(self) -> bool {
        matches!(self, Self::Shipped | Self::Delivered)
    }

    /// Whether nothing more is expected to happen.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Delivered | Self::Cancelled)
    }
}

impl Customer {
    /// `text` as one line, without this customer's name and address, or anyone's e-mail or long number.
    pub fn redact(&self, text: &str) -> String {
        let bare = |word: &str| text::folded(word.trim_matches(|c: char| !c.is_alphanumeric()));
        let own = [
            self.name.as_ref().map(PersonName::reveal),
            self.address.as_ref().map(crate::Private::reveal),
        ];
        let pieces = |text: &str| {
            let pieces =
                text.split(|c: char| !c.is_alphanumeric()).filter(|it| it.chars().count() > 2);
            Vec::from_iter(pieces.map(text::folded))
        };
        let own = Vec::from_iter(own.into_iter().flatten().flat_map(pieces));
        let line = text::line(text, MAX_NOTE_CHARS);
        let words = Vec::from_iter(line.split(' '));
        let mut kept = Vec::<&str>::new();
        let digits = |word: &&str| word.chars().filter(char::is_ascii_digit).count();
        // A phone or card number may be written in groups.
        for run in words.chunk_by(|a, b| digits(a) > 0 && digits(b) > 0) {
            let is_own = |word: &&str| {
                word.contains('@') || pieces(word).iter().any(|piece| own.contains(piece))
            };
            let is_date =
                |word: &&str| bare(word).parse::<jiff::civil::Date>().is_ok() && word.contains('-');
            let is_long =
                run.iter().filter(|word| !is_date(word)).map(digits).sum::<usize>() >= PHONE_DIGITS;
            kept.extend(if is_long || run.iter().any(is_own) { &["***"] } else { run });
        }
        kept.join(" ")
    }
}

impl OrderRecord {
    /// Whether `other` is this order, as Shopwright or its store tells it.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let numbers = self.in_store.as_ref().zip(other.in_store.as_ref());
        (self.export_key.is_some() && self.export_key == other.export_key)
            || numbers.is_some_and(|(a, b)| {
                a.number.trim_start_matches('#') == b.number.trim_start_matches('#')
            })
    }

    /// An order of which only the essentials are known.
    pub fn new(store: StoreId, created: Timestamp, total: Money) -> Self {
        Self {
            store,
            number: None,
            in_store: None,
            export_key: None,
            created,
            status: OrderStatus::Pending,
            customer: Customer::default(),
            items: Vec::new(),
            total,
            payment: Payment::default(),
            shipment: Shipment::default(),
            notes: None,
            risk_score: None,
            is_counted_in_stock: false,
        }
    }

    /// This order as its store tells it, with what only `known` has: Shopwright's number, and the
    /// risk and carrier facts that were imported.
    pub fn completed_from(mut self, known: &Self) -> Self {
        self.number = known.number.or(self.number);
        self.risk_score = self.risk_score.or(known.risk_score);
        if known.shipment.status == Some(CarrierStatus::Exception)
            && self.shipment.status != Some(CarrierStatus::Delivered)
        {
            self.shipment.status = known.shipment.status;
        }
        self
    }

    /// Free text as [`Self::notes`] keeps it.
    pub fn note(raw: &str) -> Option<String> {
        Some(text::plain(raw, MAX_NOTE_CHARS)).filter(|note| !note.is_empty())
    }

    /// A risk score as it was written. A fraction counts as the next whole number.
    pub fn risk(written: &str) -> Option<u8> {
        let score = written.trim().parse::<f64>().ok().filter(|it| (0.0..=100.0).contains(it))?;
        Some(score.ceil() as u8)
    }

    /// What its items cost together.
    pub fn subtotal(&self) -> Result<Money, crate::MoneyError> {
        let zero = Money::zero(self.total.currency());
        self.items.iter().try_fold(zero, |sum, item| {
            sum.plus(item.price.share(item.quantity, rust_decimal::Decimal::ONE)?)
        })
    }

    /// The id that it keeps for life: Shopwright's number if it has one, else the store's.
    pub fn id(&self) -> String {
        let in_store = || self.in_store.as_ref().map(|order| order.number.clone());
        self.number.map(|number| number.to_string()).or_else(in_store).unwrap_or_default()
    }
}

impl From<&QuoteLine> for SoldItem {
    fn from(line: &QuoteLine) -> Self {
        let quantity = line.quantity.into();
        Self { sku: line.sku.clone(), name: line.label(), quantity, price: line.price }
    }
}

impl From<&Order> for OrderRecord {
    fn from(order: &Order) -> Self {
        let recipient = &order.recipient;
        let purchase = &order.purchase;
        let items = purchase.lines.iter().map(SoldItem::from);
        Self {
            number: Some(order.number),
            customer: Customer {
                name: Some(recipient.name.clone()),
                email: recipient.email.clone(),
                phone: recipient.phone.clone(),
                address: recipient.destination.as_ref().and_then(|to| to.reveal().parse().ok()),
            },
            items: items.collect(),
            payment: Payment {
                status: Some(PaymentStatus::Pending),
                method: Some(purchase.payment.name.clone()),
                ..Payment::default()
            },
            shipment: Shipment {
                carrier: Some(purchase.delivery.name.clone()),
                status: Some(CarrierStatus::NotShipped),
                ..Shipment::default()
            },
            notes: order.note.clone(),
            ..Self::new(purchase.store.clone(), order.placed_at, purchase.total)
        }
    }
}

/// A name or a code from a store's records as one capped, plain line; `None` if it is blank.
pub fn record_text(raw: &str) -> Option<String> {
    Some(text::plain(raw, MAX_LABEL_CHARS)).filter(|text| !text.is_empty())
}
