//! Vectors, kept by the digest of their text, so that only changed text is embedded again.

use std::collections::HashSet;

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use jiff::Timestamp;

use crate::{Connection, Storage, StorageError, Transaction, backend::BATCH_ROWS, schema::vectors};

/// What pruning does to a batch of vectors, by the digests of their texts.
#[derive(Default, PartialEq)]
struct Sweep {
    used_again: Vec<i64>,
    unused: Vec<i64>,
    expired: Vec<i64>,
}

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

    async fn vector_models(&mut self) -> Result<Vec<String>, StorageError> {
        let (tenant, db) = self.parts();
        let own = vectors::table.filter(vectors::tenant.eq(tenant));
        Ok(own.select(vectors::model).distinct().load(db).await?)
    }

    /// A batch of digests, each with the time since which its vector is unused.
    async fn vector_marks(
        &mut self,
        model: &str,
        after: i64,
    ) -> Result<Vec<(i64, Option<i64>)>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = vectors::table
            .filter(vectors::tenant.eq(tenant).and(vectors::model.eq(model)))
            .filter(vectors::text_digest.gt(after))
            .order(vectors::text_digest)
            .limit(BATCH_ROWS as i64)
            .select((vectors::text_digest, vectors::unused_since));
        Ok(rows.load(db).await?)
    }
}

impl Storage {
    /// Marks the vectors that are not among those `in_use` for `model`, and deletes the ones that
    /// were marked before `cutoff`. Any process that needs one takes its mark off in the same way.
    pub async fn prune_vectors(
        &self,
        model: &str,
        in_use: &HashSet<i64>,
        cutoff: Timestamp,
    ) -> Result<usize, StorageError> {
        let now = self.now().as_microsecond();
        let mut deleted = 0;
        for own_model in self.connect().await?.vector_models().await? {
            let mut after = i64::MIN;
            loop {
                let marks = self.connect().await?.vector_marks(&own_model, after).await?;
                let Some((last, _)) = marks.last() else { break };
                after = *last;
                let mut sweep = Sweep::default();
                for (digest, unused_since) in marks {
                    match (own_model == model && in_use.contains(&digest), unused_since) {
                        (true, Some(_)) => sweep.used_again.push(digest),
                        (false, None) => sweep.unused.push(digest),
                        (false, Some(since)) if since < cutoff.as_microsecond() => {
                            sweep.expired.push(digest)
                        }
                        _ => {}
                    }
                }
                deleted += sweep.expired.len();
                if sweep != Sweep::default() {
                    self.unflushed_transaction(async |it| {
                        it.sweep_vectors(&own_model, sweep, now).await
                    })
                    .await?;
                }
            }
        }
        Ok(deleted)
    }
}

impl Transaction {
    async fn sweep_vectors(
        &mut self,
        model: &str,
        sweep: Sweep,
        now: i64,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let rows = |digests: Vec<i64>| {
            let own = vectors::tenant.eq(tenant).and(vectors::model.eq(model));
            vectors::table.filter(own.and(vectors::text_digest.eq_any(digests)))
        };
        for (digests, mark) in [(sweep.used_again, None), (sweep.unused, Some(now))] {
            diesel::update(rows(digests)).set(vectors::unused_since.eq(mark)).execute(db).await?;
        }
        diesel::delete(rows(sweep.expired)).execute(db).await?;
        Ok(())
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
