//! Why a request cannot be met.

use serde::Serialize;
use strum::{IntoStaticStr, VariantArray, VariantNames};

use super::Notice;

/// Why a request cannot be met. `item` is a variant by its title and options, `variants` are
/// those in stock as `name=value` pairs, and `field` is an argument's name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, VariantNames)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are described above")]
pub enum Refusal {
    /// The server's disk is full.
    DiskFull,
    /// Something passing went wrong. The log says what.
    ServerFault,
    /// The shopper's other calls kept this one from its turn.
    Busy,
    /// The caller is nobody, and the call needs somebody.
    SessionRequired,
    /// The token was not minted here, or has expired.
    SessionUnknown,
    /// The first sync is under way.
    CatalogLoading,
    /// No store's catalog could be read.
    CatalogUnavailable { stores: Vec<String> },
    /// There is no such store, only these.
    StoreUnknown { store: String, stores: Vec<String> },
    /// No such product is on sale.
    ProductUnknown { product: String },
    /// The lowest price is above the highest.
    PriceBoundsCrossed,
    /// The search has no such choice number.
    ChoiceUnknown { choice: u32 },
    /// The choice number stands for another product.
    ChoiceConflict { choice: u32, product: String },
    /// Several variants fit.
    VariantOpen { title: String, variants: Vec<String> },
    /// None does.
    VariantUnknown { title: String, wanted: String, variants: Vec<String> },
    /// Those that fit are sold out.
    VariantSoldOut { item: String, variants: Vec<String> },
    /// Every variant is.
    ProductSoldOut { title: String },
    /// The variant has no price.
    PriceOnRequest { item: String },
    /// The quantity is over the store's limit. The cart has `held`.
    QuantityOverLimit { item: String, limit: u32, held: u32 },
    /// The quantity is over the stock. The cart has `held`.
    QuantityOverStock { item: String, stock: u32, held: u32 },
    /// The cart has as many lines as it may.
    CartFull { limit: usize },
    /// The cart has none.
    CartEmpty,
    /// A sum has too many digits.
    AmountTooLarge,
    /// The cart has no such line.
    LineUnknown,
    /// The product is on all these lines.
    LineAmbiguous { lines: Vec<u32> },
    /// The idempotency key stands for another request.
    KeyReused,
    /// A detail could not reach anybody.
    DetailInvalid { field: &'static str },
    /// A field holds what looks like a card number.
    CardNumber { field: &'static str },
    /// No store of the checkout has this delivery or payment method.
    MethodUnknown { field: &'static str, method: String, methods: Vec<String> },
    /// The shopper has no such order.
    OrderUnknown { order: String },
    /// The shopper has no such open checkout.
    CheckoutUnknown,
    /// The shopper has no such quote, or it is void.
    QuoteUnknown,
    /// A direct order names no goods.
    NoItems,
    /// None of the goods can be had.
    NothingToOrder { reasons: Vec<Notice> },
    /// The store takes no orders from guests.
    GuestsNotAllowed { store: String },
    /// The store takes no more of them this hour.
    GuestOrdersExhausted { store: String },
    /// The guest's unpaid orders may hold only `left` more units of the store's stock.
    GuestShareExceeded { store: String, left: u64 },
    /// The store could not confirm price and stock.
    StoreUnreachable { store: String },
    /// The store delivers only to these countries.
    CountryNotServed { store: String, countries: Vec<String> },
    /// The store's tax depends on the code of the state or province.
    RegionCodeNeeded { store: String },
    /// The store cannot deliver these goods there.
    NoDelivery { store: String },
    /// It can, but only by these methods.
    DeliveryUnavailable { store: String, methods: Vec<String> },
    /// The key is not a short word.
    PreferenceKeyInvalid,
    /// The value does not suit the key.
    PreferenceValueInvalid { key: String, example: String },
    /// The profile holds as many preferences as it may.
    ProfileFull,
}

/// The kinds of refusal that a program tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    /// An argument's value makes no sense.
    InvalidArguments,
    /// The caller is nobody, and the call needs somebody.
    SessionRequired,
    /// The token was not minted here, or has expired.
    InvalidSession,
    /// No catalog can be searched yet.
    CatalogUnavailable,
    /// No such store, product, choice, line or quote.
    NotFound,
    /// The variant is open or does not exist.
    VariantRequired,
    /// There are fewer units than wanted.
    OutOfStock,
    /// The product has no price.
    PriceOnRequest,
    /// A quantity, a cart or a number of orders is over its limit.
    LimitExceeded,
    /// There is nothing to check out.
    CartEmpty,
    /// The idempotency key stands for another request.
    IdempotencyConflict,
    /// The store takes no orders from guests.
    SignInRequired,
    /// The store could not confirm price and stock.
    StoreUnavailable,
    /// The server's disk is full.
    StorageFull,
    /// Something passing went wrong.
    TryAgain,
}

impl Code {
    /// Every code.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name that clients see.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl Refusal {
    /// Its kind.
    pub fn code(&self) -> Code {
        match self {
            Self::DiskFull => Code::StorageFull,
            Self::ServerFault | Self::Busy => Code::TryAgain,
            Self::SessionRequired => Code::SessionRequired,
            Self::SessionUnknown => Code::InvalidSession,
            Self::CatalogLoading | Self::CatalogUnavailable { .. } => Code::CatalogUnavailable,
            Self::StoreUnknown { .. }
            | Self::ProductUnknown { .. }
            | Self::ChoiceUnknown { .. }
            | Self::LineUnknown
            | Self::OrderUnknown { .. }
            | Self::CheckoutUnknown
            | Self::QuoteUnknown => Code::NotFound,
            Self::PriceBoundsCrossed
            | Self::ChoiceConflict { .. }
            | Self::LineAmbiguous { .. }
            | Self::DetailInvalid { .. }
            | Self::CardNumber { .. }
            | Self::MethodUnknown { .. }
            | Self::NoItems
            | Self::CountryNotServed { .. }
            | Self::RegionCodeNeeded { .. }
            | Self::NoDelivery { .. }
            | Self::DeliveryUnavailable { .. }
            | Self::PreferenceKeyInvalid
            | Self::PreferenceValueInvalid { .. } => Code::InvalidArguments,
            Self::VariantOpen { .. } | Self::VariantUnknown { .. } => Code::VariantRequired,
            Self::VariantSoldOut { .. }
            | Self::ProductSoldOut { .. }
            | Self::QuantityOverStock { .. }
            | Self::NothingToOrder { .. } => Code::OutOfStock,
            Self::PriceOnRequest { .. } => Code::PriceOnRequest,
            Self::QuantityOverLimit { .. }
            | Self::CartFull { .. }
            | Self::AmountTooLarge
            | Self::GuestOrdersExhausted { .. }
            | Self::GuestShareExceeded { .. }
            | Self::ProfileFull => Code::LimitExceeded,
            Self::CartEmpty => Code::CartEmpty,
            Self::KeyReused => Code::IdempotencyConflict,
            Self::GuestsNotAllowed { .. } => Code::SignInRequired,
            Self::StoreUnreachable { .. } => Code::StoreUnavailable,
        }
    }
}
