//! What is remembered of a shopper: showing it, adding to it and erasing it.

use jiff::Timestamp;
use shopwright_preferences::{InvalidPreference, Key, Preference, Profile, Saved, Value};

use crate::{Code, Language, Message, Shop, ShopError, Shopper, message::quoted};

/// What became of a preference that was to be saved.
#[derive(Debug, Clone)]
pub struct Saving {
    /// It is stored. If not, `preference` is the surer one that stays.
    pub is_saved: bool,
    /// The preference that now holds.
    pub preference: Preference,
    /// The same in words.
    pub message: Message,
}

/// What was erased.
#[derive(Debug, Clone)]
pub struct Forgotten {
    /// The keys that had values.
    pub keys: Vec<Key>,
    /// How many orders are no longer linked to the shopper.
    pub orders_detached: usize,
    /// The same in words.
    pub message: Message,
}

pub(crate) fn language_of(profile: &Profile) -> Language {
    profile.language(Timestamp::now()).and_then(Language::named).unwrap_or_default()
}

impl Shop {
    /// Everything that is remembered of the shopper.
    pub async fn profile(&self, shopper: &Shopper) -> Result<Profile, ShopError> {
        Ok(self.storage.connect().await?.profile(&shopper.id).await?.0)
    }

    /// The language to write to the shopper in. If the database cannot say, it is English.
    pub async fn language(&self, shopper: &Shopper) -> Language {
        self.profile(shopper).await.map(|profile| language_of(&profile)).unwrap_or_default()
    }

    /// Saves what the shopper said or, with a confidence in `guessed`, what a model supposes.
    pub async fn save_preference(
        &self,
        shopper: &Shopper,
        key: &str,
        value: &str,
        guessed: Option<f64>,
    ) -> Result<Saving, ShopError> {
        let key = parse_key(key)?;
        let value = self.parse_value(&key, value)?;
        let name = key.as_str().to_owned();
        let saved = self
            .change_profile(shopper, |profile| profile.save(key, value, guessed, Timestamp::now()));
        let (is_saved, preference, message) = match saved.await? {
            Saved::Stored(stored) => (true, stored, message!("preference_saved", key = name)),
            Saved::Outweighed(surer) => {
                (false, surer, message!("preference_outweighed", key = name))
            }
            Saved::Full => return Err(Code::LimitExceeded.because(message!("profile_full"))),
        };
        Ok(Saving { is_saved, preference, message })
    }

    /// Erases every value of one key.
    pub async fn forget(&self, shopper: &Shopper, key: &str) -> Result<Forgotten, ShopError> {
        let key = parse_key(key)?;
        let was_known = self.change_profile(shopper, |profile| profile.forget(&key)).await?;
        self.purge_log().await;
        let name = key.as_str();
        let message = if was_known {
            message!("forgot_key", key = name)
        } else {
            message!("forgot_nothing", key = name)
        };
        Ok(Forgotten {
            keys: Vec::from_iter(was_known.then_some(key)),
            orders_detached: 0,
            message,
        })
    }

    /// Erases the profile, carts, quotes and searches. Orders stay for the store's books, and can
    /// no longer be reached as this shopper's.
    pub async fn forget_everything(&self, shopper: &Shopper) -> Result<Forgotten, ShopError> {
        let mut transaction = self.storage.begin().await?;
        let erasing = async {
            transaction.lock_shopper(&shopper.id).await?;
            let (profile, _) = transaction.profile::<Profile>(&shopper.id).await?;
            let mut keys: Vec<Key> =
                profile.all(Timestamp::now()).iter().map(|p| p.key.clone()).collect();
            keys.dedup();
            transaction.save_profile(&shopper.id, &Profile::default()).await?;
            let orders_detached = transaction.erase_activity(&shopper.id).await?;
            Ok::<_, ShopError>(Forgotten {
                keys,
                orders_detached,
                message: message!("forgot_everything"),
            })
        };
        let erased = erasing.await;
        let forgotten = transaction.finish(erased).await?;
        self.recent_shoppers.drop_profile(shopper);
        self.purge_log().await;
        Ok(forgotten)
    }

    pub(crate) async fn change_profile<T>(
        &self,
        shopper: &Shopper,
        change: impl FnOnce(&mut Profile) -> T,
    ) -> Result<T, ShopError> {
        let mut transaction = self.storage.begin().await?;
        let changing = async {
            transaction.lock_shopper(&shopper.id).await?;
            let (mut profile, _) = transaction.profile(&shopper.id).await?;
            let outcome = change(&mut profile);
            transaction.save_profile(&shopper.id, &profile).await?;
            Ok::<_, ShopError>(outcome)
        };
        let changed = changing.await;
        let outcome = transaction.finish(changed).await?;
        self.recent_shoppers.drop_profile(shopper);
        Ok(outcome)
    }

    /// The rows are gone either way; their old bytes then go when the log is next reused.
    async fn purge_log(&self) {
        if let Err(error) = async { self.storage.connect().await?.purge_log().await }.await {
            tracing::warn!("the database's log was not emptied: {error}");
        }
    }

    fn parse_value(&self, key: &Key, raw: &str) -> Result<Value, ShopError> {
        let invalid = |example: String| {
            Code::InvalidArguments.because(message!(
                "preference_value_invalid",
                key = key.as_str(),
                example = example
            ))
        };
        match key {
            Key::Language => {
                let language = Language::named(raw).ok_or_else(|| invalid(Language::codes()))?;
                Ok(Value::Text(language.code().into()))
            }
            Key::FavoriteStore => Ok(Value::Text(self.store_named(raw)?.to_string())),
            _ => key.parse(raw).map_err(|problem| match problem {
                InvalidPreference::Value(example) => invalid(quoted(example)),
                _ => Code::InvalidArguments.because(message!("card_number", field = "value")),
            }),
        }
    }
}

fn parse_key(key: &str) -> Result<Key, ShopError> {
    key.parse().map_err(|_| Code::InvalidArguments.because(message!("preference_key_invalid")))
}
