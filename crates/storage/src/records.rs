//! Orders as the staff know them: placed here, or imported.

use diesel::{prelude::*, upsert::excluded};
use shopwright_domain::{Email, OrderRecord, text};

use crate::{StorageError, Transaction, backend::BATCH_ROWS, schema::order_records as records};

/// Who has the last word on an order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Custody {
    /// This record is the order.
    Own,
    /// Its store is asked live, so this copy is left out of lists and sums.
    Mirror,
}

/// Several tracking numbers each stand between commas.
fn parcels(tracking: &str) -> String {
    match Vec::from_iter(tracking.split(',').map(text::code)).as_slice() {
        [only] => only.clone(),
        several => format!(",{},", several.join(",")),
    }
}

impl Transaction {
    /// Adds or replaces orders, each of which stands in `orders` once.
    pub async fn save_records(
        &mut self,
        orders: &[(&OrderRecord, Custody)],
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = |(order, custody): &(&OrderRecord, Custody)| {
            let in_store = order.in_store.as_ref().map(|known| text::code(&known.number));
            let name = order.customer.name.as_ref().map(|name| text::folded(name.reveal()));
            Ok((
                records::tenant.eq(tenant.to_owned()),
                records::store.eq(order.store.to_string()),
                records::id.eq(order.id()),
                records::number.eq(order.number.map(|number| number.0)),
                records::reference.eq(in_store.unwrap_or_default()),
                records::mirror.eq(*custody == Custody::Mirror),
                records::status.eq(<&str>::from(order.status)),
                records::created.eq(order.created.as_microsecond()),
                records::email.eq(order.customer.email.as_ref().map(Email::lowercased)),
                records::customer.eq(name),
                records::tracking.eq(order.shipment.tracking.as_deref().map(parcels)),
                records::body.eq(serde_json::to_string(order)?),
            ))
        };
        for batch in orders.chunks(BATCH_ROWS) {
            let rows = batch.iter().map(row).collect::<Result<Vec<_>, StorageError>>()?;
            execute_on_either!(
                &mut *db,
                diesel::insert_into(records::table)
                    .values(rows)
                    .on_conflict((records::tenant, records::store, records::id))
                    .do_update()
                    .set((
                        records::reference.eq(excluded(records::reference)),
                        records::mirror.eq(excluded(records::mirror)),
                        records::status.eq(excluded(records::status)),
                        records::created.eq(excluded(records::created)),
                        records::email.eq(excluded(records::email)),
                        records::customer.eq(excluded(records::customer)),
                        records::tracking.eq(excluded(records::tracking)),
                        records::body.eq(excluded(records::body)),
                    ))
            )?;
        }
        Ok(())
    }
}
