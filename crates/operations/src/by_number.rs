//! Finds one order by a number, as people type it.

use futures_util::future::join_all;
use shopwright_domain::{OrderNumber, OrderRecord, ports::SourceError, text};
use shopwright_storage::KnownOrder;

use crate::{
    Answer, Code, Desk, OpsError, StaffStore,
    desk::unavailable,
    error::quoted,
    scan::{PATIENCE, in_time},
};

/// How well an order's number fits what was typed, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Spelled,
    /// But for punctuation and leading zeros.
    Alike,
    /// `4` for `ORD-004`.
    Shortened,
}

fn fit(order: &OrderRecord, typed: &str) -> Option<Fit> {
    let numbers = order
        .in_store
        .iter()
        .map(|it| it.number.clone())
        .chain(order.number.map(|it| it.to_string()));
    let spelled = |number: &str| number.trim_start_matches('#').to_lowercase();
    let code = text::code(typed);
    let fits = numbers.filter_map(|number| match text::code(&number) {
        _ if !has_same_groups(&number, typed) => None,
        own if own == code => {
            Some(if spelled(&number) == spelled(typed) { Fit::Spelled } else { Fit::Alike })
        }
        own => (own.strip_prefix("ord") == Some(&code)).then_some(Fit::Shortened),
    });
    fits.min()
}

/// `1-23` is not `12-3`, though either may be typed as `123`.
fn has_same_groups(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|number| {
        let groups = number.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        Vec::from_iter(groups.map(|group| group.trim_start_matches('0')))
    });
    a == b || a.len().min(b.len()) < 2
}

impl Desk {
    /// The one order that `typed` stands for. A gap is a store that might have another.
    pub(crate) async fn find(
        &self,
        typed: &str,
        store: Option<&str>,
    ) -> Result<Answer<KnownOrder>, OpsError> {
        let stores = self.stores_named(store)?;
        let typed = text::line(typed, 100);
        let typed = typed.trim_start_matches(['#', '№', ' ']);
        let mut known = self.database.connect().await?.orders_numbered(typed).await?;
        known.retain(|order| fit(&order.record, typed).is_some());
        let asking = stores.iter().map(|store| {
            let own = known.extract_if(.., |order| order.record.store == *store.id()).collect();
            store.candidates(typed, own)
        });
        let answers = join_all(Vec::from_iter(asking)).await;
        let mut found = Vec::new();
        let mut gaps = Vec::new();
        for (store, (mut orders, error)) in stores.iter().zip(answers) {
            let best = orders.iter().filter_map(|order| fit(&order.record, typed)).min();
            orders.retain(|order| fit(&order.record, typed) == best);
            found.extend(orders);
            gaps.extend(error.map(|cause| store.no_answer(&cause)));
        }
        if found.len() > 1 {
            let orders = found
                .iter()
                .map(|it| format!("{} in the store {}", it.record.id(), it.record.store));
            return Err(Code::Ambiguous.because(format!(
                "{} could be {}. Ask the user which, and pass that orderId and store.",
                quoted(typed),
                Vec::from_iter(orders).join(", or ")
            )));
        }
        match found.pop() {
            Some(value) => Ok(Answer { value, gaps }),
            None if !gaps.is_empty() => Err(unavailable(&gaps)),
            None => Err(Code::NotFound.because(format!(
                "There is no order {}. Other spellings will not help: check the number with the user, or \
                 use find_orders_by_customer.",
                quoted(typed)
            ))),
        }
    }
}

impl StaffStore {
    /// Its orders that `typed` may stand for, as it tells them now, and why it did not if so.
    async fn candidates(
        &self,
        typed: &str,
        mut known: Vec<KnownOrder>,
    ) -> (Vec<KnownOrder>, Option<SourceError>) {
        let Some(lookups) = &self.lookups else { return (known, None) };
        let asking = async {
            // Shopwright's own numbers mean nothing to the store.
            let is_ours = typed.parse::<OrderNumber>().is_ok()
                && text::code(typed).starts_with("ord")
                && !known.is_empty();
            let mut live = if is_ours { Vec::new() } else { lookups.numbered(typed).await? };
            live.retain(|order| fit(order, typed).is_some());
            for order in
                known.iter().map(|order| &order.record).filter(|order| order.number.is_some())
            {
                if let Some((reader, in_store)) = self.reader.as_ref().zip(order.in_store.as_ref())
                    && !live.iter().any(|other| other.is_same_as(order))
                {
                    live.extend(reader.order(&in_store.id).await?);
                }
            }
            Ok(live)
        };
        let (live, error) = in_time(PATIENCE, asking)
            .await
            .map_or_else(|cause| (Vec::new(), Some(cause)), |live| (live, None));
        let mut orders = Vec::new();
        for record in live {
            orders.push(match known.iter().position(|order| order.record.is_same_as(&record)) {
                Some(position) => {
                    let stored = known.swap_remove(position);
                    KnownOrder { record: record.completed_from(&stored.record), ..stored }
                }
                None => KnownOrder { record, export: None, may_have_refunds: true },
            });
        }
        // Facts that were imported about an order of the store's are not an order.
        orders.extend(
            known
                .into_iter()
                .filter(|order| order.record.number.is_some() || self.reader.is_none()),
        );
        (orders, error)
    }
}
