//! Orders from JSON Lines: how a store without an API reports back.

mod edits;
mod file;
mod line;
mod report;

use std::{
    collections::BTreeMap,
    io::{self, Read},
};

use shopwright_domain::{Money, OrderEvent, OrderRecord, OrderState, Refund, RefundState, StoreId};
use shopwright_orders::{OrderBook, OrderError, Refusal};
use shopwright_storage::{Storage, Transaction};
use tokio::sync::mpsc;

pub use self::report::{ImportReport, LineProblem};
use self::{
    edits::{Edit, Edits, own_number},
    file::Batch,
    line::Line,
};
use crate::{Code, Desk, OpsError, StaffStore, refunds::total_with};

/// An imported `ORD-` number up to this is never given to an agent's order.
const HIGHEST_RESERVED_NUMBER: i64 = 1_000_000_000;

/// Adds and updates the orders of a [`Desk`]'s stores.
pub struct Importer {
    desk: Desk,
    storage: Storage,
    actor: String,
}

impl Importer {
    /// The audit log names `actor` for what it changes.
    pub fn new(desk: Desk, storage: Storage, actor: String) -> Self {
        Self { desk, storage, actor }
    }

    /// Takes in every good line of `file`. Doing so again changes nothing.
    pub async fn import(&self, file: impl Read + Send + 'static) -> Result<ImportReport, OpsError> {
        let (batches, mut receiver) = mpsc::channel(2);
        let reading = tokio::task::spawn_blocking(move || file::read(file, &batches));
        let mut report = ImportReport::default();
        while let Some(batch) = receiver.recv().await {
            for (store, lines) in self.by_store(batch, &mut report) {
                let store = self.desk.store(&store)?;
                shopwright_orders::change(&self.storage, async |book| {
                    self.write(book, store, lines, &mut report).await
                })
                .await?;
            }
        }
        let read = reading.await.map_err(io::Error::other).flatten();
        read.map_err(|error| {
            Code::InvalidArguments.because(format!("The file cannot be read: {error}"))
        })?;
        report.problems.sort_by_key(|problem| problem.line);
        Ok(report)
    }

    fn by_store(
        &self,
        batch: Batch,
        report: &mut ImportReport,
    ) -> BTreeMap<StoreId, Vec<(usize, Line)>> {
        let mut by_store: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (number, line) in batch {
            match line.and_then(|line| Ok((self.store_of(&line)?, line))) {
                Ok((store, line)) => {
                    report.ignore(line.unknown_keys());
                    by_store.entry(store).or_default().push((number, line));
                }
                Err(cause) => report.skip(number, cause),
            }
        }
        by_store
    }

    fn store_of(&self, line: &Line) -> Result<StoreId, String> {
        match self.desk.stores_named(line.store.as_deref()).as_deref() {
            Ok([only]) => Ok(only.id().clone()),
            Ok(_) => Err("`store` is missing".into()),
            Err(error) => Err(error.to_string()),
        }
    }

    async fn write(
        &self,
        book: &mut OrderBook<'_>,
        store: &StaffStore,
        lines: Vec<(usize, Line)>,
        report: &mut ImportReport,
    ) -> Result<(), OpsError> {
        let numbers = Vec::from_iter(lines.iter().map(|(_, line)| line.id.as_str()));
        let own = Vec::from_iter(numbers.iter().filter_map(|number| own_number(number)));
        let mut edits =
            Edits::of(book.transaction().orders_of_store(store.id(), &numbers, &own).await?);
        for (number, line) in lines {
            if let Err(cause) = edits.add(number, line, store) {
                report.skip(number, cause);
            }
        }
        if let Some(highest) =
            own.into_iter().filter(|number| number.0 <= HIGHEST_RESERVED_NUMBER).max()
        {
            book.transaction().skip_order_numbers(highest).await?;
        }
        for edit in edits.all {
            self.save(book, store, edit, report).await?;
        }
        Ok(())
    }

    /// The lines about an order count as one, so that its history can be imported again. Only if
    /// that is refused are they taken one by one.
    async fn save(
        &self,
        book: &mut OrderBook<'_>,
        store: &StaffStore,
        edit: Edit,
        report: &mut ImportReport,
    ) -> Result<(), OpsError> {
        let Some((_, last)) = edit.steps.last().cloned() else { return Ok(()) };
        let Some(before) = edit.stored else {
            book.import(last, store.fulfilment);
            report.added += 1;
            return Ok(());
        };
        if last == before.record {
            report.unchanged += 1;
            return Ok(());
        }
        let mut order = before.clone();
        if self.report_on(book, store, &mut order, last).await?.is_some() {
            for (number, record) in edit.steps {
                if let Some(refusal) = self.report_on(book, store, &mut order, record).await? {
                    report.skip(number, format!("{} {refusal}", order.record.id()));
                }
            }
        }
        report.updated += usize::from(order != before);
        if order.record.payment.refunds != before.record.payment.refunds {
            mark_paid(book.transaction(), &order.record).await?;
        }
        Ok(())
    }

    /// Makes `order` stand as `record` says, or returns why it cannot.
    async fn report_on(
        &self,
        book: &mut OrderBook<'_>,
        store: &StaffStore,
        order: &mut OrderState,
        record: OrderRecord,
    ) -> Result<Option<Refusal>, OpsError> {
        match book
            .apply(
                order,
                OrderEvent::StaffReported(Box::new(record)),
                store.fulfilment,
                &self.actor,
            )
            .await
        {
            Ok(after) => *order = after,
            Err(OrderError::Refused(refusal)) => return Ok(Some(refusal)),
            Err(OrderError::Storage(error)) => return Err(error.into()),
        }
        Ok(None)
    }
}

/// The store has paid out the oldest refunds, as far as the sum that it reports covers them.
async fn mark_paid(transaction: &mut Transaction, order: &OrderRecord) -> Result<(), OpsError> {
    let currency = order.total.currency();
    let reported = order.payment.refunded(currency)?;
    let mut total = Money::zero(currency);
    let refunds = transaction.refunds_of(&order.store, &order.id()).await?;
    for refund in refunds.into_iter().filter(|refund| refund.state != RefundState::Failed) {
        total = total_with(total, &refund)?;
        if refund.state == RefundState::Owed && total <= reported {
            transaction.save_refund(&Refund { state: RefundState::Paid, ..refund }, None).await?;
        }
    }
    Ok(())
}
