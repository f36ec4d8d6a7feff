//! The numbered results that a shopper was shown, so that "the second one" means something later.

use diesel::{
    prelude::*,
    sql_types::{BigInt, Binary},
};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_domain::{Attributes, ProductId, ShopperId};

use crate::{
    Connection, Storage, StorageError,
    schema::{searches, shoppers},
};

/// One page of a search.
#[derive(Debug, Clone, PartialEq)]
pub struct ResultPage {
    /// When it was made, which among one shopper's pages is also its id.
    pub made_at: Timestamp,
    /// The same for every page of one search.
    pub query_digest: i64,
    /// The number of the first choice.
    pub first_choice: u32,
    /// The products, in the order shown.
    pub choices: Vec<Choice>,
}

/// A product on a result page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// The product.
    pub product: ProductId,
    /// The options that the search settled, such as its colour.
    pub options: Attributes,
    /// It was sought for someone else.
    pub for_someone_else: bool,
}

/// The first and the last choice number, and the choices.
type StoredPage = (i64, i64, Vec<u8>);

fn decode(choices: &[u8]) -> Result<Vec<Choice>, StorageError> {
    postcard::from_bytes(choices).map_err(StorageError::corrupt)
}

impl Storage {
    /// Keeps `page`, if the shopper's profile is still at the revision that the search used, and
    /// says whether it is. A search can thus use a cached profile and still be one statement. It is
    /// committed but not flushed: searches are many, and cheap to repeat.
    pub async fn save_page(
        &self,
        shopper: &ShopperId,
        profile_revision: i64,
        page: &ResultPage,
    ) -> Result<bool, StorageError> {
        self.write_if_free(async |it| it.insert_page(shopper, profile_revision, page).await).await
    }
}

impl Connection {
    async fn insert_page(
        &mut self,
        shopper: &ShopperId,
        profile_revision: i64,
        page: &ResultPage,
    ) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        let first_choice = i64::from(page.first_choice);
        let number = i64::into_sql::<BigInt>;
        let row = shoppers::table
            .find((tenant.to_owned(), shopper.to_string()))
            .filter(shoppers::profile_revision.eq(profile_revision))
            .select((
                shoppers::tenant,
                shoppers::id,
                number(page.made_at.as_microsecond()),
                number(page.query_digest),
                number(first_choice),
                number(first_choice + page.choices.len() as i64 - 1),
                postcard::to_stdvec(&page.choices)
                    .map_err(StorageError::corrupt)?
                    .into_sql::<Binary>(),
            ));
        Ok(execute_on_either!(db, diesel::insert_into(searches::table).values(row))? == 1)
    }

    /// The products on the shopper's latest page.
    pub async fn latest_choices(
        &mut self,
        shopper: &ShopperId,
    ) -> Result<Vec<Choice>, StorageError> {
        let (tenant, db) = self.parts();
        let pages = searches::table
            .filter(searches::tenant.eq(tenant).and(searches::shopper.eq(shopper.as_str())));
        let choices: Option<Vec<u8>> = pages
            .order(searches::made_at.desc())
            .select(searches::choices)
            .first(db)
            .await
            .optional()?;
        choices.as_deref().map_or(Ok(Vec::new()), decode)
    }

    /// What `number` stood for on the page made at `made_at`, or on the shopper's latest page.
    /// A number from another page of the same search is found too.
    pub async fn choice(
        &mut self,
        shopper: &ShopperId,
        made_at: Option<Timestamp>,
        number: u32,
    ) -> Result<Option<Choice>, StorageError> {
        let (tenant, db) = self.parts();
        let number = i64::from(number);
        let pages = searches::table
            .filter(searches::tenant.eq(tenant).and(searches::shopper.eq(shopper.as_str())))
            .order(searches::made_at.desc());
        let columns = (searches::first_choice, searches::last_choice, searches::choices);
        let exactly = made_at.map(|time| time.as_microsecond());
        let named: Option<(i64, StoredPage)> = pages
            .filter(searches::made_at.between(exactly.unwrap_or(0), exactly.unwrap_or(i64::MAX)))
            .select((searches::query_digest, columns))
            .first(db)
            .await
            .optional()?;
        let page = match named {
            Some((_, page)) if (page.0..=page.1).contains(&number) => Some(page),
            Some((query_digest, _)) => pages
                .filter(searches::query_digest.eq(query_digest))
                .filter(searches::first_choice.le(number).and(searches::last_choice.ge(number)))
                .select(columns)
                .first(db)
                .await
                .optional()?,
            None => None,
        };
        let Some((first_choice, _, choices)) = page else { return Ok(None) };
        Ok(decode(&choices)?.into_iter().nth((number - first_choice) as usize))
    }
}
