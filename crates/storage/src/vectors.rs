//! Vectors, kept by the digest of their text, so that only changed text is embedded again.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;

use crate::{Connection, StorageError, backend::BATCH_ROWS, schema::vectors};

impl Connection {
    /// The stored vectors of `model` for those of `text_digests` that have one.
    pub async fn vectors(
        &mut self,
        model: &str,
        text_digests: &[i64],
    ) -> Result<Vec<(i64, Vec<u8>)>, StorageError> {
        let (tenant, db) = self.parts();
        let mut found = Vec::new();
        for batch in text_digests.chunks(BATCH_ROWS) {
            let rows: Vec<(i64, Vec<u8>)> = vectors::table
                .filter(vectors::tenant.eq(tenant).and(vectors::model.eq(model)))
                .filter(vectors::text_digest.eq_any(batch.to_vec()))
                .select((vectors::text_digest, vectors::vector))
                .load(db)
                .await?;
            found.extend(rows);
        }
        Ok(found)
    }

    /// Stores vectors of `model` by the digest of their text. One that is there already stays.
    pub async fn save_vectors(
        &mut self,
        model: &str,
        made: &[(i64, Vec<u8>)],
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        for batch in made.chunks(BATCH_ROWS) {
            let row = |(text_digest, vector): &(i64, Vec<u8>)| {
                (
                    vectors::tenant.eq(tenant.to_owned()),
                    vectors::model.eq(model.to_owned()),
                    vectors::text_digest.eq(*text_digest),
                    vectors::vector.eq(vector.clone()),
                )
            };
            let rows: Vec<_> = batch.iter().map(row).collect();
            execute_on_either!(
                &mut *db,
                diesel::insert_into(vectors::table).values(rows).on_conflict_do_nothing()
            )?;
        }
        Ok(())
    }
}
