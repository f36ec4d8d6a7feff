//! What is remembered of a shopper: showing it, adding to it and erasing it.

use shopwright_preferences::{InvalidPreference, Key, Preference, Profile, Saved, Value};
use shopwright_storage::StorageError;

use crate::{
    error::ShopError,
    facts::{Notice, Refusal},
    identity::Shopper,
    language::Language,
    shop::Shop,
};

/// What became of a preference that was to be saved.
#[derive(Debug, Clone)]
pub struct Saving {
    /// It is stored. If not, `preference` is the surer one that stays.
    pub is_saved: bool,
    /// The preference that now holds.
    pub preference: Preference,
    /// The same, to be told.
    pub notice: Notice,
}

/// What was erased.
#[derive(Debug, Clone)]
pub struct Forgotten {
    /// The keys that had values.
    pub keys: Vec<Key>,
    /// How many orders are no longer linked to the shopper.
    pub orders_detached: usize,
    /// The same, to be told.
    pub notice: Notice,
}

impl Shop {
    /// Everything that is remembered of the shopper.
    pub async fn profile(&self, shopper: &Shopper) -> Result<Profile, ShopError> {
        Ok(self.storage.connect().await?.profile(&shopper.id).await?.0)
    }

    /// The language to write to the shopper in. If the database cannot say, it is English.
    pub async fn language(&self, shopper: &Shopper) -> Language {
        self.profile(shopper)
            .await
            .map(|profile| Language::of(&profile, self.storage.now()))
            .unwrap_or_default()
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
        let now = self.storage.now();
        match self.change_profile(shopper, |profile| profile.save(key, value, guessed, now)).await?
        {
            Saved::Stored(preference) => Ok(Saving {
                is_saved: true,
                preference,
                notice: Notice::PreferenceSaved { key: name },
            }),
            Saved::Outweighed(preference) => Ok(Saving {
                is_saved: false,
                preference,
                notice: Notice::PreferenceOutweighed { key: name },
            }),
            Saved::Full => Err(Refusal::ProfileFull.into()),
        }
    }

    /// Erases every value of one key.
    pub async fn forget(&self, shopper: &Shopper, key: &str) -> Result<Forgotten, ShopError> {
        let key = parse_key(key)?;
        let was_known = self.change_profile(shopper, |profile| profile.forget(&key)).await?;
        self.purge_log().await;
        let name = key.as_str().to_owned();
        let notice = if was_known {
            Notice::ForgotKey { key: name }
        } else {
            Notice::ForgotNothing { key: name }
        };
        Ok(Forgotten { keys: Vec::from_iter(was_known.then_some(key)), orders_detached: 0, notice })
    }

    /// Erases the profile, carts, quotes and searches. Orders stay for the store's books, and can
    /// no longer be reached as this shopper's.
    pub async fn forget_everything(&self, shopper: &Shopper) -> Result<Forgotten, ShopError> {
        let erasing = self.storage.transaction(async |transaction| {
            self.lock(transaction, shopper).await?;
            let (profile, _) = transaction.profile::<Profile>(&shopper.id).await?;
            let mut keys =
                Vec::from_iter(profile.all(self.storage.now()).iter().map(|it| it.key.clone()));
            keys.dedup();
            transaction.save_profile(&shopper.id, &Profile::default()).await?;
            let orders_detached = transaction.erase_activity(&shopper.id).await?;
            Ok::<_, StorageError>(Forgotten {
                keys,
                orders_detached,
                notice: Notice::ForgotEverything,
            })
        });
        let forgotten = erasing.await?;
        self.visitors.drop_profile(&shopper.id);
        self.purge_log().await;
        Ok(forgotten)
    }

    pub(crate) async fn change_profile<T>(
        &self,
        shopper: &Shopper,
        change: impl FnOnce(&mut Profile) -> T,
    ) -> Result<T, StorageError> {
        let changing = self.storage.transaction(async |transaction| {
            self.lock(transaction, shopper).await?;
            let (mut profile, _) = transaction.profile(&shopper.id).await?;
            let outcome = change(&mut profile);
            transaction.save_profile(&shopper.id, &profile).await.map(|()| outcome)
        });
        let outcome = changing.await?;
        self.visitors.drop_profile(&shopper.id);
        Ok(outcome)
    }

    /// The rows are gone either way; their old bytes then go when the log is next reused.
    async fn purge_log(&self) {
        if let Err(error) = self.storage.purge_log().await {
            tracing::warn!("the database's log was not emptied: {error}");
        }
    }

    fn parse_value(&self, key: &Key, raw: &str) -> Result<Value, ShopError> {
        let invalid =
            |example: String| Refusal::PreferenceValueInvalid { key: key.as_str().into(), example };
        match key {
            Key::Language => {
                let codes = || Vec::from_iter(Language::ALL.iter().map(|it| it.code())).join(", ");
                let language = Language::named(raw).ok_or_else(|| invalid(codes()))?;
                Ok(Value::Text(language.code().into()))
            }
            Key::FavoriteStore => Ok(Value::Text(self.store_named(raw)?.to_string())),
            _ => match key.parse(raw) {
                Ok(value) => Ok(value),
                Err(InvalidPreference::Value(example)) => {
                    Err(invalid(format!("{example:?}")).into())
                }
                Err(_) => Err(Refusal::CardNumber { field: "value" }.into()),
            },
        }
    }
}

fn parse_key(key: &str) -> Result<Key, Refusal> {
    key.parse().map_err(|_| Refusal::PreferenceKeyInvalid)
}
