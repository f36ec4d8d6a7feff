//! Text that proves that this server minted it.

use data_encoding::BASE32_DNSSEC;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::shop::Shop;

const TOKEN_BYTES: usize = 15;
const TAG_BYTES: usize = 10;

/// 120 random bits, in letters and digits that a model copies reliably.
pub(crate) fn random_text() -> String {
    BASE32_DNSSEC.encode(&rand::random::<[u8; TOKEN_BYTES]>())
}

impl Shop {
    /// What shows that a confirmation of `quote_id` comes from where only the shopper can answer.
    pub fn approval(&self, quote_id: &str) -> String {
        self.tag("approval", quote_id)
    }

    /// Whether `approval` is [`Self::approval`] of `quote_id`.
    pub fn is_approval(&self, quote_id: &str, approval: &str) -> bool {
        self.is_tag("approval", quote_id, approval)
    }

    /// An id for a transport session. It proves its own origin, so nothing is stored for the many
    /// clients that open a session and never come back to it.
    pub fn new_session(&self) -> String {
        let nonce = random_text();
        format!("{nonce}.{}", self.tag("session", &nonce))
    }

    /// The token that stands for the same guest as `session`, if that was minted here.
    pub(crate) fn token_of_session(&self, session: &str) -> Option<String> {
        let (nonce, _) =
            session.split_once('.').filter(|(nonce, tag)| self.is_tag("session", nonce, tag))?;
        Some(BASE32_DNSSEC.encode(&self.mac("token", nonce).finalize().into_bytes()[..TOKEN_BYTES]))
    }

    /// A number that stands for `text`, and does not give it away.
    pub(crate) fn pseudonym(&self, text: &str) -> i64 {
        let digest = self.mac("pseudonym", text).finalize().into_bytes();
        i64::from_le_bytes(std::array::from_fn(|byte| digest[byte]))
    }

    fn tag(&self, purpose: &str, text: &str) -> String {
        BASE32_DNSSEC.encode(&self.mac(purpose, text).finalize().into_bytes()[..TAG_BYTES])
    }

    fn is_tag(&self, purpose: &str, text: &str, tag: &str) -> bool {
        let tag = BASE32_DNSSEC.decode(tag.as_bytes()).ok().filter(|tag| tag.len() == TAG_BYTES);
        tag.is_some_and(|tag| self.mac(purpose, text).verify_truncated_left(&tag).is_ok())
    }

    fn mac(&self, purpose: &str, text: &str) -> Hmac<Sha256> {
        let Ok(mac) = Hmac::new_from_slice(self.storage.secret()) else {
            unreachable!("HMAC takes a key of any length")
        };
        mac.chain_update(purpose).chain_update(":").chain_update(text)
    }
}
