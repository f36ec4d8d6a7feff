//! The staff's questions about orders. Medusa ignores most filters, so its text search narrows
//! what it can, and the caller checks the rest.

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use serde_json::Value;
use shopwright_domain::{
    OrderQuery, OrderRecord,
    ports::{OrderLookups, OrderPages, OrderReader, SourceError},
};

use crate::{
    Medusa,
    api::{PAGE_SIZE, Path, read},
    order::FIELDS,
};

const ORDERS: Path<'_> = Path::Admin(&["orders"]);

#[async_trait]
impl OrderLookups for Medusa {
    /// The search also finds the number in addresses, and in longer numbers.
    async fn numbered(&self, number: &str) -> Result<Vec<OrderRecord>, SourceError> {
        let Ok(number) = number.parse::<u64>() else { return Ok(Vec::new()) };
        let query =
            [("q", &*number.to_string()), ("order", "display_id"), ("fields", "id,display_id")];
        for offset in (0..=number as usize).step_by(PAGE_SIZE) {
            let rows = self.api.page(ORDERS, &query, offset).await?.rows;
            if let Some(id) =
                rows.iter().find(|it| it["display_id"] == number).and_then(|it| it["id"].as_str())
            {
                return Ok(Vec::from_iter(self.order(id).await?));
            }
            if rows.len() < PAGE_SIZE
                || rows.iter().any(|it| it["display_id"].as_u64() > Some(number))
            {
                break;
            }
        }
        Ok(Vec::new())
    }

    fn scan<'a>(&'a self, query: &'a OrderQuery) -> OrderPages<'a> {
        let pages = stream::try_unfold(Some(0), move |offset| async move {
            let Some(offset) = offset else { return Ok(None) };
            let [from, before] =
                [query.from, query.before].map(|time| time.map(|it| format!("{it:.3}")));
            let filters =
                [("created_at[$gte]", &from), ("created_at[$lt]", &before), ("q", &query.email)];
            let mut filters = Vec::from_iter(
                filters.into_iter().filter_map(|(name, it)| Some((name, it.as_deref()?))),
            );
            filters.extend([("order", "-display_id"), ("fields", FIELDS)]);
            let rows = self.api.page(ORDERS, &filters, offset).await?.rows;
            let record = |row: &Value| self.record(&read(row).map_err(SourceError)?);
            let next = (rows.len() == PAGE_SIZE).then_some(offset + PAGE_SIZE);
            Ok(Some((rows.iter().map(record).collect::<Result<_, SourceError>>()?, next)))
        });
        pages.boxed()
    }
}
