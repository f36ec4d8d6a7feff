//! How is a fact put to a shopper? In their language, from one Fluent file each under `messages/`.

mod messages;
#[cfg(test)]
mod tests;

use fluent_bundle::{FluentArgs, FluentValue};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shopwright_domain::{ARRANGED_ID, Money, QuoteTerms, StoreId};
use shopwright_shopping::{Language, Notice, Refusal};

use self::messages::Messages;

/// What can be put into words. It serialises as a `kind`, which names its message, and its fields.
pub trait Fact: Serialize {}

impl Fact for Notice {}
impl Fact for Refusal {}

/// The words of one language.
#[derive(Clone, Copy)]
pub struct Words(&'static Messages);

impl Words {
    /// The words of `language`.
    pub fn of(language: Language) -> Self {
        Self(Messages::of(language))
    }

    /// `fact`, as a person reads it.
    pub fn for_person(self, fact: &impl Fact) -> String {
        self.worded(&serde_json::to_value(fact).unwrap_or_default()).0
    }

    /// `fact`, and what a model should do about it.
    pub fn for_model(self, fact: &impl Fact) -> String {
        match self.worded(&serde_json::to_value(fact).unwrap_or_default()) {
            (text, Some(advice)) => format!("{text} {advice}"),
            (text, None) => text,
        }
    }

    /// `amount`, as this language writes it.
    pub fn money(self, amount: Money) -> String {
        let arguments =
            [("amount", self.0.decimal(amount)), ("currency", amount.currency().to_string())];
        self.0.text("money", &FluentArgs::from_iter(arguments))
    }

    /// What a delivery or payment method is called. The one that stands in for none is translated.
    pub fn method(self, id: &str, name: &str) -> String {
        if id == ARRANGED_ID {
            self.0.text("arranged", &FluentArgs::new())
        } else {
            name.to_owned()
        }
    }

    /// Asks whether to order on `terms`. `store_name` gives what shoppers know a store by.
    pub fn question(self, terms: &QuoteTerms, store_name: impl Fn(&StoreId) -> String) -> String {
        let mut orders = Vec::new();
        for part in &terms.stores {
            let lines =
                part.lines.iter().map(|line| format!("{} × {}", line.quantity, line.label()));
            let arguments = [
                ("store", store_name(&part.store)),
                ("lines", Vec::from_iter(lines).join(", ")),
                ("total", self.money(part.total)),
                ("delivery", self.method(&part.delivery.id, &part.delivery.name)),
                ("payment", self.method(&part.payment.id, &part.payment.name)),
            ];
            orders.push(self.0.text("question_order", &FluentArgs::from_iter(arguments)));
        }
        let mut recipient = terms.recipient.name.to_string();
        if let Some(destination) = terms.recipient.destination.clone() {
            recipient =
                format!("{recipient}, {}", shopwright_preferences::Value::Address(destination));
        }
        self.0.text(
            "question",
            &FluentArgs::from_iter([("orders", orders.join(" ")), ("recipient", recipient)]),
        )
    }

    /// A serialised fact's text, and its advice to a model.
    fn worded(self, fact: &Value) -> (String, Option<String>) {
        let fields = fact.as_object().into_iter().flatten();
        let arguments = FluentArgs::from_iter(
            fields.map(|(name, value)| (name.as_str(), self.argument(value))),
        );
        let kind = fact["kind"].as_str().unwrap_or_default();
        (self.0.text(kind, &arguments), self.0.advice(kind, &arguments))
    }

    /// A number stays one, so that a message can choose its plural by it.
    fn argument(self, field: &Value) -> FluentValue<'static> {
        field.as_u64().map_or_else(|| self.text_of(field).into(), FluentValue::from)
    }

    fn text_of(self, field: &Value) -> String {
        match field {
            Value::Null => "none".into(),
            Value::String(text) => text.clone(),
            Value::Object(_) => Money::deserialize(field)
                .map_or_else(|_| self.worded(field).0, |amount| self.money(amount)),
            Value::Array(items) => {
                let texts = Vec::from_iter(items.iter().map(|item| self.text_of(item)));
                let are_sentences = items.iter().any(|item| item.get("kind").is_some());
                let have_commas = texts.iter().any(|text| text.contains(','));
                texts.join(if are_sentences {
                    " "
                } else if have_commas {
                    "; "
                } else {
                    ", "
                })
            }
            other => other.to_string(),
        }
    }
}
