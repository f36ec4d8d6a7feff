//! Who the shopper is. Never what a model says: the process's own user, someone whom a credential
//! vouches for, or the holder of a token that this server minted.

use std::{sync::Arc, time::Duration};

use data_encoding::BASE32_DNSSEC;
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use moka::sync::Cache;
use sha2::{Digest, Sha256};
use shopwright_domain::ShopperId;
use shopwright_preferences::Profile;

use crate::{Code, Shop, ShopError};

pub(crate) const GUEST_IDLE_LIMIT: SignedDuration = SignedDuration::from_hours(90 * 24);
/// A visit is written down at most this often.
const VISIT_PRECISION: SignedDuration = SignedDuration::from_hours(12);
const TOKEN_BYTES: usize = 15;
const TAG_BYTES: usize = 10;

/// A shopper whose identity has been checked.
#[derive(Debug, Clone)]
pub struct Shopper {
    pub(crate) id: ShopperId,
    token: Option<GuestToken>,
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

    pub(crate) fn is_guest(&self) -> bool {
        self.token.is_some()
    }

    /// Only the token's digest is stored, as the guest's id.
    fn guest(token: String) -> Self {
        Self { id: id_of(&[b"guest ", token.as_bytes()]), token: Some(GuestToken(token)) }
    }
}

/// Each kind of shopper has a prefix of its own, so that no token spells a signed-in shopper.
fn id_of(parts: &[&[u8]]) -> ShopperId {
    let digest: [u8; 32] = Sha256::digest(parts.concat()).into();
    ShopperId::from_bytes(std::array::from_fn(|place| digest[place]))
}

/// What to do with a caller who is nobody yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// Make them a new guest.
    StartGuest,
    /// Refuse, so that a forgotten token never looks like an empty cart.
    Refuse,
}

/// Shoppers who were checked lately, so that a search needs no look-up.
pub(crate) struct RecentShoppers(Cache<ShopperId, Option<CachedProfile>>);

/// The impersonal part of a profile, with its revision.
pub(crate) type CachedProfile = Arc<(Profile, i64)>;

impl RecentShoppers {
    pub(crate) fn new() -> Self {
        // Short, since another process may forget a guest.
        let lifetime = Duration::from_mins(1);
        Self(Cache::builder().max_capacity(500).time_to_live(lifetime).build())
    }

    pub(crate) fn drop_profile(&self, shopper: &Shopper) {
        self.0.invalidate(&shopper.id);
    }
}

impl Shop {
    /// The shopper `id`, whom the caller has authenticated by its own means.
    pub async fn known_shopper(&self, id: ShopperId) -> Result<Shopper, ShopError> {
        let shopper = Shopper { id, token: None };
        if !self.has_visited(&shopper).await? {
            self.record_visit(&shopper).await?;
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

    fn guest_named(&self, token: Option<&str>, session: Option<&str>) -> Option<Shopper> {
        let of_session = || session.and_then(|session| self.token_of_session(session));
        token.map(|token| token.trim().to_owned()).or_else(of_session).map(Shopper::guest)
    }

    /// What shows that a confirmation of `quote_id` comes from where only the shopper can answer.
    pub fn approval(&self, quote_id: &str) -> String {
        self.tag("approval", quote_id)
    }

    /// Whether `approval` is [`Self::approval`] of `quote_id`.
    pub fn is_approval(&self, quote_id: &str, approval: &str) -> bool {
        self.is_tag("approval", quote_id, approval)
    }

    fn tag(&self, purpose: &str, text: &str) -> String {
        BASE32_DNSSEC.encode(&self.mac(purpose, text).finalize().into_bytes()[..TAG_BYTES])
    }

    fn is_tag(&self, purpose: &str, text: &str, tag: &str) -> bool {
        let tag = BASE32_DNSSEC.decode(tag.as_bytes()).ok().filter(|tag| tag.len() == TAG_BYTES);
        tag.is_some_and(|tag| self.mac(purpose, text).verify_truncated_left(&tag).is_ok())
    }

    /// The guest who holds `token`, or else the one of `session`, from [`Self::new_session`].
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
            (Some(_), _) => Err(Code::InvalidSession.because(message!("session_unknown"))),
            (None, Arrival::Refuse) => {
                Err(Code::SessionRequired.because(message!("session_required")))
            }
            (None, Arrival::StartGuest) => {
                let guest = guest.unwrap_or_else(|| Shopper::guest(random_text()));
                self.record_visit(&guest).await?;
                Ok(guest)
            }
        }
    }

    /// An id for a transport session. It proves its own origin, so nothing is stored for the many
    /// clients that open a session and never come back to it.
    pub fn new_session(&self) -> String {
        let nonce = random_text();
        format!("{nonce}.{}", self.tag("session", &nonce))
    }

    /// The token that stands for the same guest as `session`, if that was minted here.
    fn token_of_session(&self, session: &str) -> Option<String> {
        let (nonce, _) =
            session.split_once('.').filter(|(nonce, tag)| self.is_tag("session", nonce, tag))?;
        Some(BASE32_DNSSEC.encode(&self.mac("token", nonce).finalize().into_bytes()[..TOKEN_BYTES]))
    }

    fn mac(&self, purpose: &str, nonce: &str) -> Hmac<Sha256> {
        let Ok(mac) = Hmac::new_from_slice(self.storage.secret()) else {
            unreachable!("HMAC takes a key of any length")
        };
        mac.chain_update(purpose).chain_update(":").chain_update(nonce)
    }

    /// It may be out of date. Whoever uses it must check its revision.
    pub(crate) async fn cached_profile(
        &self,
        shopper: &Shopper,
    ) -> Result<CachedProfile, ShopError> {
        if let Some(Some(cached)) = self.recent_shoppers.0.get(&shopper.id) {
            return Ok(cached);
        }
        let (profile, revision) =
            self.storage.connect().await?.profile::<Profile>(&shopper.id).await?;
        let cached = Arc::new((profile.impersonal(), revision));
        self.recent_shoppers.0.insert(shopper.id.clone(), Some(Arc::clone(&cached)));
        Ok(cached)
    }

    async fn has_visited(&self, shopper: &Shopper) -> Result<bool, ShopError> {
        if self.recent_shoppers.0.get(&shopper.id).is_some() {
            return Ok(true);
        }
        let seen_at = self.storage.connect().await?.shopper_seen_at(&shopper.id).await?;
        match seen_at.map(|seen_at| Timestamp::now().duration_since(seen_at)) {
            Some(idle) if idle < VISIT_PRECISION => {
                self.recent_shoppers.0.insert(shopper.id.clone(), None)
            }
            Some(idle) if idle < GUEST_IDLE_LIMIT => self.record_visit(shopper).await?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn record_visit(&self, shopper: &Shopper) -> Result<(), ShopError> {
        self.storage.touch_shopper(&shopper.id, shopper.is_guest(), Timestamp::now()).await?;
        self.recent_shoppers.0.insert(shopper.id.clone(), None);
        Ok(())
    }
}

/// 120 random bits, in letters and digits that a model copies reliably.
pub(crate) fn random_text() -> String {
    BASE32_DNSSEC.encode(&rand::random::<[u8; TOKEN_BYTES]>())
}
