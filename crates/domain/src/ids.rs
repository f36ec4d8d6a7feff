//! Names for tenants, stores, shoppers, products and orders.

use std::{fmt, str::FromStr, sync::Arc};

use data_encoding::BASE32_DNSSEC;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Text that does not have the shape of the id that was wanted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not {expected}")]
pub struct InvalidId {
    found: String,
    expected: &'static str,
}

impl InvalidId {
    fn new(found: &str, expected: &'static str) -> Self {
        Self { found: crate::text::line(found, 64), expected }
    }
}

macro_rules! slug_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(Arc<str>);

        impl $name {
            /// The id as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
                if (1..=64).contains(&text.len()) && text.chars().all(allowed) {
                    Ok(Self(text.into()))
                } else {
                    Err(InvalidId::new(text, "an id of 1 to 64 Latin letters, digits, - and _"))
                }
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidId;

            fn try_from(text: String) -> Result<Self, InvalidId> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

slug_id! {
    /// The owner of a set of stores. Tenants share nothing.
    TenantId
}
slug_id! {
    /// One store of a tenant.
    StoreId
}
slug_id! {
    /// One shopper of a tenant. It comes from a credential, never from a tool's argument.
    ShopperId
}

impl TenantId {
    /// The tenant of the built-in demo. No configured name can spell it, so its rows never mix
    /// with a real store's.
    pub fn demo() -> Self {
        Self("~demo".into())
    }

    /// What paths and flags call it. The demo stands in for the default tenant.
    pub fn public_name(&self) -> Self {
        if *self == Self::demo() { Self::default() } else { self.clone() }
    }
}

impl Default for TenantId {
    fn default() -> Self {
        Self("default".into())
    }
}

impl ShopperId {
    /// The id that a digest or a run of random bytes spells.
    pub fn from_bytes(bytes: [u8; 20]) -> Self {
        Self(BASE32_DNSSEC.encode(&bytes).into())
    }
}

macro_rules! hashed_id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub i64);

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                text.trim()
                    .strip_prefix($prefix)
                    .and_then(|digits| BASE32_DNSSEC.decode(digits.as_bytes()).ok())
                    .and_then(|bytes| bytes.try_into().ok())
                    .map(|bytes| Self(i64::from_be_bytes(bytes)))
                    .ok_or_else(|| InvalidId::new(text, concat!("a ", stringify!($name))))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $prefix, BASE32_DNSSEC.encode_display(&self.0.to_be_bytes()))
            }
        }
    };
}

hashed_id! {
    /// A product's id, derived from the store's own so that every sync and replica agrees on it.
    ProductId, "p"
}
hashed_id! {
    /// A variant's id, derived like its product's.
    VariantId, "v"
}

impl ProductId {
    /// The id of the product that `store` calls `source_id`.
    pub fn of(store: &StoreId, source_id: &str) -> Self {
        Self(derive(store.as_str().as_bytes(), source_id))
    }
}

impl VariantId {
    /// The id of the variant of `product` that its store calls `source_id`.
    pub fn of(product: ProductId, source_id: &str) -> Self {
        Self(derive(&product.0.to_be_bytes(), source_id))
    }
}

fn derive(owner: &[u8], source_id: &str) -> i64 {
    xxh3_64(&[owner, b"\0", source_id.as_bytes()].concat()).cast_signed()
}

/// An order's place in its tenant's sequence, shown as `ORD-004`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct OrderNumber(pub i64);

/// Reads it as people type it: `ORD-004`, `ord 4`, `#4`.
impl FromStr for OrderNumber {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        let lower = text.trim().to_lowercase();
        let digits =
            lower.trim_start_matches('#').trim_start_matches("ord").trim_start_matches(['-', ' ']);
        digits.parse().map(Self).map_err(|_| InvalidId::new(text, "an order's number"))
    }
}

impl fmt::Display for OrderNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ORD-{:03}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_id_reads_back_and_differs_between_stores() {
        let [one, other] = ["a", "b"].map(|store| ProductId::of(&store.parse().unwrap(), "1"));
        assert_ne!(one, other);
        assert_eq!(one.to_string().parse(), Ok(one));
        assert!(one.to_string().parse::<VariantId>().is_err());
    }

    #[test]
    fn no_configured_tenant_is_the_demo() {
        assert!(TenantId::demo().as_str().parse::<TenantId>().is_err());
    }
}
