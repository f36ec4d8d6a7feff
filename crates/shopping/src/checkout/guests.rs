//! How much a guest may order. Nothing is known of one, and an unpaid order costs them nothing.

use jiff::{SignedDuration, Timestamp};
use shopwright_domain::StoreId;
use shopwright_storage::{Connection, Holder};

use super::proposal::Proposal;
use crate::{error::ShopError, facts::Refusal, identity::Shopper, shop::Shop};

/// In however small a store, a guest may hold this many units.
const LEAST_SHARE: u64 = 10;
/// The guests of one network may hold this many shares together.
const SHARES_PER_NETWORK: u64 = 2;

/// How much guests may order. A limit that is set holds for every guest. One that is not has its
/// default for guests who [call from another machine](Shopper::calling_from), and is off for others.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct GuestLimits {
    /// How many orders a store takes in an hour before it refuses guests. Cancelled ones do not count.
    pub orders_per_hour: Option<u32>,
    /// How much of a store's counted stock one guest's orders may hold until they are paid or shipped.
    pub stock_percent: Option<u8>,
}

impl GuestLimits {
    /// The default of [`Self::orders_per_hour`].
    pub const ORDERS_PER_HOUR: u32 = 30;
    /// The default of [`Self::stock_percent`].
    pub const STOCK_PERCENT: u8 = 10;

    fn of(self, shopper: &Shopper) -> Self {
        match shopper.network {
            _ if !shopper.is_guest() => Self::default(),
            None => self,
            Some(_) => Self {
                orders_per_hour: self.orders_per_hour.or(Some(Self::ORDERS_PER_HOUR)),
                stock_percent: self.stock_percent.or(Some(Self::STOCK_PERCENT)),
            },
        }
    }
}

/// The limits that one purchase must keep to.
pub(super) struct Allowance {
    pub(super) holder: Holder,
    orders_per_hour: Option<u32>,
    stores: Vec<StoreAllowance>,
}

struct StoreAllowance {
    id: StoreId,
    name: String,
    /// The units that the purchase would hold, and those that one guest may.
    wanted: u64,
    share: Option<u64>,
}

impl Shop {
    /// Refuses a guest before any work is done for them.
    pub(super) fn refuse_if_no_store_admits<'a>(
        &self,
        shopper: &Shopper,
        stores: impl IntoIterator<Item = &'a StoreId>,
    ) -> Result<(), Refusal> {
        let stores = Vec::from_iter(stores.into_iter().filter_map(|id| self.stores.get(id)));
        match stores.first() {
            Some(first) if shopper.is_guest() && stores.iter().all(|it| !it.store.guest_orders) => {
                Err(Refusal::GuestsNotAllowed { store: first.store.name.clone() })
            }
            _ => Ok(()),
        }
    }

    pub(super) async fn allowance(
        &self,
        shopper: &Shopper,
        proposal: &Proposal,
    ) -> Result<Allowance, ShopError> {
        let limits = self.settings.guest_limits.of(shopper);
        let mut stores = Vec::new();
        for (id, wanted) in proposal.units_reserved() {
            self.refuse_if_no_store_admits(shopper, [id])?;
            let mut share = None;
            if let Some(percent) =
                limits.stock_percent.filter(|percent| wanted > 0 && *percent < 100)
            {
                let store = id.clone();
                self.ready().await?;
                let units =
                    self.search_copy.read(move |contents| contents.index.units_in(&store)).await?;
                share = Some(LEAST_SHARE.max(units.saturating_mul(percent.into()) / 100));
            }
            stores.push(StoreAllowance { id: id.clone(), name: self.name_of(id), wanted, share });
        }
        let holder = Holder {
            guest: limits.stock_percent.map(|_| self.pseudonym(shopper.id.as_str())),
            address: limits
                .stock_percent
                .and(shopper.network)
                .map(|network| self.pseudonym(&network.to_string())),
        };
        Ok(Allowance { holder, orders_per_hour: limits.orders_per_hour, stores })
    }
}

impl Allowance {
    /// Checked before any lock is taken, and again under it.
    pub(super) async fn check(
        &self,
        connection: &mut Connection,
        now: Timestamp,
    ) -> Result<(), ShopError> {
        let an_hour_ago = now.saturating_sub(SignedDuration::from_hours(1)).unwrap_or(now);
        for StoreAllowance { id, name, wanted, share } in &self.stores {
            if let Some(cap) = self.orders_per_hour
                && connection.orders_since(id, an_hour_ago).await? >= cap.into()
            {
                return Err(Refusal::GuestOrdersExhausted { store: name.clone() }.into());
            }
            if let Some(share) = *share {
                let held = connection.held_by(id, self.holder).await?;
                let left = share
                    .saturating_sub(held.guest)
                    .min((share * SHARES_PER_NETWORK).saturating_sub(held.address));
                if *wanted > left {
                    return Err(Refusal::GuestShareExceeded { store: name.clone(), left }.into());
                }
            }
        }
        Ok(())
    }
}
