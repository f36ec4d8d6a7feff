//! Checks what was typed at checkout.

use std::str::FromStr;

use indexmap::IndexMap;
use shopwright_domain::{CheckoutDetails, Store, StoreId, holds_card_number, text};

use crate::{
    Code, ShopError,
    message::{list, quoted},
};

const MAX_PLACE_CHARS: usize = 100;
const MAX_NOTE_CHARS: usize = 1_000;

/// Checkout details as they were typed. Each is optional, and adds to those given before.
#[derive(Clone, Default)]
pub struct CheckoutForm {
    /// Who receives the order.
    pub name: Option<String>,
    /// Their e-mail address.
    pub email: Option<String>,
    /// Their phone number.
    pub phone: Option<String>,
    /// Street and house number.
    pub address: Option<String>,
    /// City.
    pub city: Option<String>,
    /// State, province or region.
    pub region: Option<String>,
    /// Postal code.
    pub postal_code: Option<String>,
    /// Country.
    pub country: Option<String>,
    /// Each a method's id or name for every store that has it, or `store=method` for one.
    pub delivery_methods: Vec<String>,
    /// Likewise.
    pub payment_methods: Vec<String>,
    /// The order is for someone else.
    pub gift: Option<bool>,
    /// A note for the store.
    pub note: Option<String>,
}

impl CheckoutForm {
    /// `stores` are the ones that the order is from.
    pub(super) fn check(&self, stores: &[&Store]) -> Result<CheckoutDetails, ShopError> {
        let free = |field, value, max_chars| {
            Ok::<_, ShopError>(
                typed::<String>(field, value)?.map(|value| text::line(&value, max_chars)),
            )
        };
        Ok(CheckoutDetails {
            name: typed("name", &self.name)?,
            email: typed("email", &self.email)?,
            phone: typed("phone", &self.phone)?,
            address: typed("address", &self.address)?,
            city: free("city", &self.city, MAX_PLACE_CHARS)?.filter(|city| !city.is_empty()),
            region: free("region", &self.region, MAX_PLACE_CHARS)?,
            postal_code: free("postalCode", &self.postal_code, MAX_PLACE_CHARS)?,
            country: free("country", &self.country, MAX_PLACE_CHARS)?,
            delivery: choose(
                "deliveryMethods",
                &self.delivery_methods,
                stores,
                Store::delivery_names,
            )?,
            payment: choose("paymentMethods", &self.payment_methods, stores, Store::payment_names)?,
            address_is_whole: false,
            gift: self.gift,
            note: free("note", &self.note, MAX_NOTE_CHARS)?,
        })
    }
}

fn refuse_cards(field: &str, value: &str) -> Result<(), ShopError> {
    if holds_card_number(value) {
        return Err(Code::InvalidArguments.because(message!("card_number", field = field)));
    }
    Ok(())
}

/// A masked value that a model copied from a preview means "as before".
fn typed<T: FromStr>(field: &str, value: &Option<String>) -> Result<Option<T>, ShopError> {
    let is_masked = |value: &&str| field != "note" && value.contains("***");
    let Some(value) = value.as_deref().filter(|value| !is_masked(value)) else { return Ok(None) };
    refuse_cards(field, value)?;
    let invalid = |_| Code::InvalidArguments.because(message!("detail_invalid", field = field));
    value.parse().map(Some).map_err(invalid)
}

/// The id of the method that `wishes` choose for each store. `methods` gives ids with names.
fn choose(
    field: &str,
    wishes: &[String],
    stores: &[&Store],
    methods: fn(&Store) -> Vec<[&str; 2]>,
) -> Result<IndexMap<StoreId, String>, ShopError> {
    let mut chosen = IndexMap::new();
    for wish in wishes {
        refuse_cards(field, wish)?;
        let mut is_offered = false;
        for store in stores {
            let Some(id) = store.method_for(wish, &methods(store)) else { continue };
            is_offered = true;
            // A wish that names the store beats one that does not.
            if wish.contains('=') || !chosen.contains_key(&store.id) {
                chosen.insert(store.id.clone(), id.to_owned());
            }
        }
        if !is_offered && !stores.is_empty() {
            let of = |store: &&Store| {
                list(methods(store).iter().map(|[id, name]| format!("{}={id} ({name})", store.id)))
            };
            let methods = list(stores.iter().map(of));
            let unknown =
                message!("method_unknown", field = field, method = quoted(wish), methods = methods);
            return Err(Code::InvalidArguments.because(unknown));
        }
    }
    Ok(chosen)
}
