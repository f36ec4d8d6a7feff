//! What a shopper says at checkout, and the complete form that an order needs.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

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
    /// A note for the store.
    pub note: Option<String>,
    /// The details that the shopper has removed, which their profile must not fill in again.
    #[serde(default)]
    pub cleared: BTreeSet<Detail>,
}

/// One of the [`CheckoutDetails`] that are typed in.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase", ascii_case_insensitive)]
#[allow(missing_docs, reason = "each is a field of `CheckoutDetails`")]
pub enum Detail {
    Name,
    Email,
    Phone,
    Address,
    City,
    Region,
    PostalCode,
    Country,
    Note,
}

impl CheckoutDetails {
    /// Lays `newer` over these details. What it leaves out stays, unless it clears that.
    pub fn update(&mut self, newer: Self) {
        self.cleared.extend(&newer.cleared);
        self.cleared.retain(|detail| !newer.has(*detail));
        self.remove_cleared();
        // A new street in a new city must not inherit the old city's postal code.
        if self.city.is_some() && newer.city.is_some() && newer.city != self.city {
            self.region = None;
            self.postal_code = None;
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
        self.note = newer.note.or(self.note.take());
    }

    /// Empties the details that are [`Self::cleared`], whatever has filled them in since.
    pub fn remove_cleared(&mut self) {
        for detail in &self.cleared {
            match detail {
                Detail::Name => self.name = None,
                Detail::Email => self.email = None,
                Detail::Phone => self.phone = None,
                Detail::Address => self.address = None,
                Detail::City => self.city = None,
                Detail::Region => self.region = None,
                Detail::PostalCode => self.postal_code = None,
                Detail::Country => self.country = None,
                Detail::Note => self.note = None,
            }
        }
    }

    fn has(&self, detail: Detail) -> bool {
        match detail {
            Detail::Name => self.name.is_some(),
            Detail::Email => self.email.is_some(),
            Detail::Phone => self.phone.is_some(),
            Detail::Address => self.address.is_some(),
            Detail::City => self.city.is_some(),
            Detail::Region => self.region.is_some(),
            Detail::PostalCode => self.postal_code.is_some(),
            Detail::Country => self.country.is_some(),
            Detail::Note => self.note.is_some(),
        }
    }

    /// Whether they say where the goods go, even in part.
    pub fn has_destination(&self) -> bool {
        self.address.is_some() || self.city.is_some() || self.postal_code.is_some()
    }

    /// Sends the goods to `destination`.
    pub fn set_destination(&mut self, destination: Destination) {
        self.address_is_whole = destination.city.is_none();
        self.address = Some(destination.address);
        self.city = destination.city;
        self.region = destination.region;
        self.postal_code = destination.postal_code;
        self.country = destination.country;
    }

    /// The recipient of goods that are collected, or the details that are missing.
    pub fn for_pickup(&self) -> Result<Recipient, Vec<Detail>> {
        let has_contact = self.email.is_some() || self.phone.is_some();
        match &self.name {
            Some(name) if has_contact => Ok(Recipient {
                name: name.clone(),
                email: self.email.clone(),
                phone: self.phone.clone(),
                destination: None,
            }),
            Some(_) => Err(vec![Detail::Email]),
            None if has_contact => Err(vec![Detail::Name]),
            None => Err(vec![Detail::Name, Detail::Email]),
        }
    }

    /// The recipient of goods that are delivered, or the details that are missing.
    pub fn for_delivery(&self) -> Result<Recipient, Vec<Detail>> {
        let has_city = self.city.is_some() || self.address_is_whole;
        match (self.for_pickup(), &self.address) {
            (Ok(recipient), Some(address)) if has_city => {
                let destination = Some(Destination {
                    address: address.clone(),
                    city: self.city.clone(),
                    region: self.region.clone(),
                    postal_code: self.postal_code.clone(),
                    country: self.country.clone(),
                });
                Ok(Recipient { destination, ..recipient })
            }
            (recipient, address) => {
                let mut missing = recipient.err().unwrap_or_default();
                if address.is_none() {
                    missing.push(Detail::Address);
                }
                if !has_city {
                    missing.push(Detail::City);
                }
                Err(missing)
            }
        }
    }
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
