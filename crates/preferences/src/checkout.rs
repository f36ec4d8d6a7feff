//! What an order teaches, and how that fills in the next checkout. A gift does neither, nor
//! does an order in another person's name.

use jiff::Timestamp;
use shopwright_domain::{CheckoutDetails, Detail, PersonName, QuoteTerms, Store};

use crate::{Key, ProductDomain, Profile, Value};

/// The size of something that the shopper bought for themselves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SizeBought {
    /// What it is the size of.
    pub domain: ProductDomain,
    /// The size, with its system if that is known.
    pub size: String,
}

impl Profile {
    /// "Ann Lee" is "Lee Ann" and "Ann", but not "Bob Lee".
    fn is_someone_else(&self, name: &PersonName, now: Timestamp) -> bool {
        let Some(Value::Name(own)) = self.get(&Key::Name, now).map(|known| &known.value) else {
            return false;
        };
        let [given, own] = [name, own].map(|name| name.reveal().to_lowercase());
        let is_within = |part: &str, whole: &str| {
            part.split(' ').all(|word| whole.split(' ').any(|other| other == word))
        };
        !is_within(&given, &own) && !is_within(&own, &given)
    }

    /// Learns from a purchase on `terms`.
    pub fn learn_from(&mut self, terms: &QuoteTerms, sizes: &[SizeBought], now: Timestamp) {
        if terms.gift || self.is_someone_else(&terms.recipient.name, now) {
            return;
        }
        let recipient = terms.recipient.clone();
        let mut lessons = vec![(Key::Name, Value::Name(recipient.name))];
        lessons.extend(recipient.email.map(|email| (Key::Email, Value::Email(email))));
        lessons.extend(recipient.phone.map(|phone| (Key::Phone, Value::Phone(phone))));
        lessons.extend(
            recipient.destination.map(|address| (Key::DeliveryAddress, Value::Address(address))),
        );
        for part in &terms.stores {
            let at_store = |id: &str| Value::Text(format!("{}={id}", part.store));
            lessons.push((Key::FavoriteStore, Value::Text(part.store.to_string())));
            lessons.push((Key::DeliveryMethod, at_store(&part.delivery.id)));
            lessons.push((Key::PaymentMethod, at_store(&part.payment.id)));
        }
        for bought in sizes {
            // An M and an L in one order do not say which is the shopper's.
            let is_clear =
                sizes.iter().all(|other| other.domain != bought.domain || other == bought);
            let key = bought.domain.size_key().filter(|_| is_clear);
            lessons.extend(key.map(|key| (key, Value::Text(bought.size.clone()))));
        }
        for (position, lesson) in lessons.iter().enumerate() {
            if !lessons[..position].contains(lesson) {
                self.learn(lesson.0.clone(), lesson.1.clone(), now);
            }
        }
    }

    /// Fills the gaps in `details` for an order from `stores`, and returns the keys that it used.
    pub fn fill_in(
        &self,
        details: &mut CheckoutDetails,
        stores: &[&Store],
        now: Timestamp,
    ) -> Vec<Key> {
        if details.gift == Some(true) {
            return Vec::new();
        }
        let mut used = Vec::new();
        let value = |key: &Key| self.get(key, now).map(|preference| preference.value.clone());
        let is_someone_else =
            details.name.as_ref().is_some_and(|name| self.is_someone_else(name, now));
        for (key, detail) in [
            (Key::Name, Detail::Name),
            (Key::Email, Detail::Email),
            (Key::Phone, Detail::Phone),
            (Key::DeliveryAddress, Detail::Address),
        ] {
            match value(&key).filter(|_| !is_someone_else && !details.cleared.contains(&detail)) {
                Some(Value::Name(name)) if details.name.is_none() => details.name = Some(name),
                Some(Value::Email(email)) if details.email.is_none() => details.email = Some(email),
                Some(Value::Phone(phone)) if details.phone.is_none() => details.phone = Some(phone),
                Some(Value::Address(address)) if !details.has_destination() => {
                    details.set_destination(address)
                }
                _ => continue,
            }
            used.push(key);
        }
        details.remove_cleared();
        for store in stores {
            for (key, chosen, methods) in [
                (Key::DeliveryMethod, &mut details.delivery, store.delivery_names()),
                (Key::PaymentMethod, &mut details.payment, store.payment_names()),
            ] {
                let mut wishes =
                    self.applicable(&key, now).into_iter().filter_map(|saved| saved.value.text());
                let method = wishes.find_map(|wish| store.method_for(wish, &methods));
                if let Some(method) = method.filter(|_| !chosen.contains_key(&store.id)) {
                    chosen.insert(store.id.clone(), method.to_owned());
                    used.extend((!used.contains(&key)).then_some(key));
                }
            }
        }
        used
    }
}
