//! What a shopper says at checkout, and the complete form that an order needs.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Email, PersonName, Phone, StoreId, Street};

/// The details given so far. They may arrive over several calls.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckoutDetails {
    /// Who receives the order.
    pub name: Option<PersonName>,
    /// Their e-mail address.
    pub email: Option<Email>,
    /// Their phone number.
    pub phone: Option<Phone>,
    /// Street and house number.
    pub address: Option<Street>,
    /// City.
    pub city: Option<String>,
    /// State, province or region.
    pub region: Option<String>,
    /// Postal code.
    pub postal_code: Option<String>,
    /// Country.
    pub country: Option<String>,
    /// `address` was saved as a whole, so no city need be asked for.
    pub address_is_whole: bool,
    /// The id of the delivery method chosen for each store.
    pub delivery: IndexMap<StoreId, String>,
    /// The id of the payment method chosen for each store.
    pub payment: IndexMap<StoreId, String>,
    /// The order is for someone else.
    pub gift: Option<bool>,
    /// A note for the store. An empty one removes an earlier note.
    pub note: Option<String>,
}

impl CheckoutDetails {
    /// Lays `newer` over these details.
    pub fn update(&mut self, newer: Self) {
        // A new street in a new city must not inherit the old city's postal code.
        if self.city.is_some() && newer.city.is_some() && newer.city != self.city {
            (self.region, self.postal_code) = (None, None);
        }
        self.name = newer.name.or(self.name.take());
        self.email = newer.email.or(self.email.take());
        self.phone = newer.phone.or(self.phone.take());
        self.address_is_whole &= newer.address.is_none();
        self.address = newer.address.or(self.address.take());
        self.city = newer.city.or(self.city.take());
        self.region = newer.region.or(self.region.take());
        self.postal_code = newer.postal_code.or(self.postal_code.take());
        self.country = newer.country.or(self.country.take());
        self.delivery.extend(newer.delivery);
        self.payment.extend(newer.payment);
        self.gift = newer.gift.or(self.gift);
        self.note = newer.note.or(self.note.take()).filter(|note| !note.is_empty());
    }

    /// Whether they say where the goods go, even in part.
    pub fn names_a_place(&self) -> bool {
        self.address.is_some() || self.city.is_some() || self.postal_code.is_some()
    }

    /// Sends the goods to `place`.
    pub fn set_destination(&mut self, place: Destination) {
        self.address_is_whole = place.city.is_none();
        (self.address, self.city, self.region) = (Some(place.address), place.city, place.region);
        (self.postal_code, self.country) = (place.postal_code, place.country);
    }

    /// The recipient of goods that are collected, or the names of the missing details.
    pub fn for_pickup(&self) -> Result<Recipient, Vec<&'static str>> {
        let has_contact = self.email.is_some() || self.phone.is_some();
        match &self.name {
            Some(name) if has_contact => Ok(Recipient {
                name: name.clone(),
                email: self.email.clone(),
                phone: self.phone.clone(),
                destination: None,
            }),
            name => Err(absent([("name", name.is_some()), ("email", has_contact)])),
        }
    }

    /// The recipient of goods that are delivered, or the names of the missing details.
    pub fn for_delivery(&self) -> Result<Recipient, Vec<&'static str>> {
        match (self.for_pickup(), &self.address, &self.city) {
            (Ok(recipient), Some(address), city) if city.is_some() || self.address_is_whole => {
                let destination = Some(Destination {
                    address: address.clone(),
                    city: city.clone(),
                    region: self.region.clone(),
                    postal_code: self.postal_code.clone(),
                    country: self.country.clone(),
                });
                Ok(Recipient { destination, ..recipient })
            }
            (recipient, address, city) => {
                let mut missing = recipient.err().unwrap_or_default();
                missing.extend(absent([
                    ("address", address.is_some()),
                    ("city", city.is_some() || self.address_is_whole),
                ]));
                Err(missing)
            }
        }
    }
}

fn absent(fields: [(&'static str, bool); 2]) -> Vec<&'static str> {
    fields.into_iter().filter(|(_, present)| !present).map(|(name, _)| name).collect()
}

/// Who gets an order, with at least one way to reach them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipient {
    /// Their name.
    pub name: PersonName,
    /// Their e-mail address.
    pub email: Option<Email>,
    /// Their phone number.
    pub phone: Option<Phone>,
    /// Where the goods go; `None` if all are collected.
    pub destination: Option<Destination>,
}

/// A postal address.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Destination {
    /// Street and house number.
    pub address: Street,
    /// City; `None` if `address` is the whole address.
    pub city: Option<String>,
    /// State, province or region.
    pub region: Option<String>,
    /// Postal code.
    pub postal_code: Option<String>,
    /// Country.
    pub country: Option<String>,
}

impl Destination {
    /// The whole address on one line, in the clear.
    pub fn reveal(&self) -> String {
        let parts = [&self.city, &self.region, &self.postal_code, &self.country];
        let parts = parts.into_iter().flatten().map(String::as_str).filter(|part| !part.is_empty());
        Vec::from_iter([self.address.reveal()].into_iter().chain(parts)).join(", ")
    }

    /// An address that is not split into its parts.
    pub fn on_one_line(address: Street) -> Self {
        Self { address, city: None, region: None, postal_code: None, country: None }
    }
}
