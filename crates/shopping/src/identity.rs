//! Who the shopper is. Never what a model says: the process's own user, someone whom a credential
//! vouches for, or the holder of a token that this server minted.

use std::net::IpAddr;

use jiff::SignedDuration;
use sha2::{Digest, Sha256};
use shopwright_domain::ShopperId;
use shopwright_storage::{StorageError, Transaction};

use crate::{error::ShopError, facts::Refusal, shop::Shop, tokens::random_text};

pub(crate) const GUEST_IDLE_LIMIT: SignedDuration = SignedDuration::from_hours(90 * 24);
/// A visit is written down at most this often.
const VISIT_PRECISION: SignedDuration = SignedDuration::from_hours(12);

/// A shopper whose identity has been checked.
#[derive(Debug, Clone)]
pub struct Shopper {
    pub(crate) id: ShopperId,
    token: Option<GuestToken>,
    pub(crate) network: Option<IpAddr>,
}

#[derive(Clone)]
struct GuestToken(String);

impl std::fmt::Debug for GuestToken {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("GuestToken(***)")
    }
}

impl Shopper {
    /// What a guest must present to come back. `None` for anyone else.
    pub fn guest_token(&self) -> Option<&str> {
        self.token.as_ref().map(|token| token.0.as_str())
    }

    /// Says that they call from another machine, in this network. A guest then has the default
    /// [`GuestLimits`](crate::GuestLimits), and shares one with the network's other guests.
    pub fn calling_from(self, network: Option<IpAddr>) -> Self {
        Self { network, ..self }
    }

    pub(crate) fn is_guest(&self) -> bool {
        self.token.is_some()
    }

    /// Only the token's digest is stored, as the guest's id.
    fn guest(token: String) -> Self {
        Self {
            id: id_of(&[b"guest ", token.as_bytes()]),
            token: Some(GuestToken(token)),
            network: None,
        }
    }
}

/// Each kind of shopper has a prefix of its own, so that no token spells a signed-in shopper.
fn id_of(parts: &[&[u8]]) -> ShopperId {
    let digest: [u8; 32] = Sha256::digest(parts.concat()).into();
    ShopperId::from_bytes(std::array::from_fn(|byte| digest[byte]))
}

/// What to do with a caller who is nobody yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// Make them a new guest.
    StartGuest,
    /// Refuse, so that a forgotten token never looks like an empty cart.
    Refuse,
}

impl Shop {
    /// The shopper `id`, whom the caller has authenticated by its own means.
    pub async fn known_shopper(&self, id: ShopperId) -> Result<Shopper, ShopError> {
        let shopper = Shopper { id, token: None, network: None };
        if !self.has_visited(&shopper).await? {
            self.visitors.unsaved.insert(shopper.id.clone(), ());
        }
        Ok(shopper)
    }

    /// The shopper whom a credential names as `subject`. If they were until now the guest of
    /// `token` or `session`, they keep what that guest had.
    pub async fn signed_in(
        &self,
        subject: &str,
        token: Option<&str>,
        session: Option<&str>,
    ) -> Result<Shopper, ShopError> {
        let shopper = self.known_shopper(id_of(&[b"subject ", subject.as_bytes()])).await?;
        if let Some(guest) = self.guest_named(token, session) {
            self.adopt(&shopper, &guest).await?;
        }
        Ok(shopper)
    }

    /// The guest who holds `token`, or else the one of `session`, from [`Self::new_session`]. A new
    /// one is stored with their first search or change, or by [`Self::remember`].
    pub async fn guest(
        &self,
        token: Option<&str>,
        session: Option<&str>,
        arrival: Arrival,
    ) -> Result<Shopper, ShopError> {
        let guest = self.guest_named(token, session);
        if let Some(guest) = &guest
            && self.has_visited(guest).await?
        {
            return Ok(guest.clone());
        }
        match (token, arrival) {
            (Some(_), _) => Err(Refusal::SessionUnknown.into()),
            (None, Arrival::Refuse) => Err(Refusal::SessionRequired.into()),
            (None, Arrival::StartGuest) => {
                let guest = guest.unwrap_or_else(|| Shopper::guest(random_text()));
                self.visitors.unsaved.insert(guest.id.clone(), ());
                Ok(guest)
            }
        }
    }

    /// Stores a shopper who is new, so that other processes know their token too. While the
    /// database takes no write, this process alone does.
    pub async fn remember(&self, shopper: &Shopper) -> Result<(), ShopError> {
        if self.visitors.unsaved.contains_key(&shopper.id) {
            self.record_visit(shopper).await?;
        }
        Ok(())
    }

    /// Makes other transactions for `shopper` wait for this one.
    pub(crate) async fn lock(
        &self,
        transaction: &mut Transaction,
        shopper: &Shopper,
    ) -> Result<(), StorageError> {
        transaction.lock_shopper(&shopper.id, shopper.is_guest(), self.storage.now()).await
    }

    /// A visit that the database cannot take now is recorded at a later call.
    pub(crate) async fn record_visit(&self, shopper: &Shopper) -> Result<(), StorageError> {
        match self.storage.touch_shopper(&shopper.id, shopper.is_guest(), self.storage.now()).await
        {
            Ok(()) => self.visitors.unsaved.invalidate(&shopper.id),
            Err(error) if error.is_read_only_for_now() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn guest_named(&self, token: Option<&str>, session: Option<&str>) -> Option<Shopper> {
        let of_session = || session.and_then(|session| self.token_of_session(session));
        token.map(|token| token.trim().to_owned()).or_else(of_session).map(Shopper::guest)
    }

    async fn has_visited(&self, shopper: &Shopper) -> Result<bool, StorageError> {
        if self.visitors.is_checked(&shopper.id) || self.visitors.unsaved.contains_key(&shopper.id)
        {
            return Ok(true);
        }
        let seen_at = self.storage.connect().await?.shopper_seen_at(&shopper.id).await?;
        match seen_at.map(|seen_at| self.storage.now().duration_since(seen_at)) {
            Some(idle) if idle < VISIT_PRECISION => self.visitors.mark_checked(&shopper.id),
            Some(idle) if idle < GUEST_IDLE_LIMIT => self.record_visit(shopper).await?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
