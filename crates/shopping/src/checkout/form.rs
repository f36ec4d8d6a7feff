//! Checks what was typed at checkout.

use std::str::FromStr;

use indexmap::IndexMap;
use shopwright_domain::{
    Checkout, CheckoutDetails, Detail, MethodName, Store, StoreId, holds_card_number, text,
};

use crate::{
    facts::{Refusal, echo},
    shop::Shop,
};

const MAX_ADDRESS_PART_CHARS: usize = 100;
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
    /// Written as `delivery_methods` are.
    pub payment_methods: Vec<String>,
    /// The order is for someone else.
    pub gift: Option<bool>,
    /// A note for the store.
    pub note: Option<String>,
    /// Details to remove. A blank field keeps the saved value.
    pub clear: Vec<Detail>,
}

impl Shop {
    pub(super) fn fill_in(
        &self,
        checkout: &mut Checkout,
        form: &CheckoutForm,
    ) -> Result<(), Refusal> {
        let stores = self.stores_of(&checkout.lines);
        checkout.details.update(form.check(&stores)?);
        Ok(())
    }
}

impl CheckoutForm {
    /// `stores` are the ones that the order is from.
    fn check(&self, stores: &[Store]) -> Result<CheckoutDetails, Refusal> {
        Ok(CheckoutDetails {
            name: typed(Detail::Name, self.name.as_deref())?,
            email: typed(Detail::Email, self.email.as_deref())?,
            phone: typed(Detail::Phone, self.phone.as_deref())?,
            address: typed(Detail::Address, self.address.as_deref())?,
            city: free_text(Detail::City, self.city.as_deref(), MAX_ADDRESS_PART_CHARS)?,
            region: free_text(Detail::Region, self.region.as_deref(), MAX_ADDRESS_PART_CHARS)?,
            postal_code: free_text(
                Detail::PostalCode,
                self.postal_code.as_deref(),
                MAX_ADDRESS_PART_CHARS,
            )?,
            country: free_text(Detail::Country, self.country.as_deref(), MAX_ADDRESS_PART_CHARS)?,
            delivery: choose(
                "deliveryMethods",
                &self.delivery_methods,
                stores,
                Store::delivery_names,
            )?,
            payment: choose("paymentMethods", &self.payment_methods, stores, Store::payment_names)?,
            address_is_whole: false,
            gift: self.gift,
            note: free_text(Detail::Note, self.note.as_deref(), MAX_NOTE_CHARS)?,
            cleared: self.clear.iter().copied().collect(),
        })
    }
}

fn refuse_cards(field: &'static str, value: &str) -> Result<(), Refusal> {
    if holds_card_number(value) { Err(Refusal::CardNumber { field }) } else { Ok(()) }
}

/// A masked value that a model copied from a preview means "as before".
fn typed<T: FromStr>(detail: Detail, value: Option<&str>) -> Result<Option<T>, Refusal> {
    let is_masked = |value: &&str| detail != Detail::Note && value.contains("***");
    let Some(value) = value.filter(|value| !is_masked(value)) else { return Ok(None) };
    let field = detail.into();
    refuse_cards(field, value)?;
    value.parse().map(Some).map_err(|_| Refusal::DetailInvalid { field })
}

fn free_text(
    detail: Detail,
    value: Option<&str>,
    max_chars: usize,
) -> Result<Option<String>, Refusal> {
    let line = typed::<String>(detail, value)?.map(|value| text::line(&value, max_chars));
    Ok(line.filter(|line| !line.is_empty()))
}

/// The id of the method that `wishes` choose for each store.
fn choose(
    field: &'static str,
    wishes: &[String],
    stores: &[Store],
    methods: fn(&Store) -> Vec<MethodName<'_>>,
) -> Result<IndexMap<StoreId, String>, Refusal> {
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
            let mut offered = Vec::new();
            for store in stores {
                offered.extend(
                    methods(store).iter().map(|it| format!("{}={} ({})", store.id, it.id, it.name)),
                );
            }
            return Err(Refusal::MethodUnknown { field, method: echo(wish), methods: offered });
        }
    }
    Ok(chosen)
}
