//! Orders from JSON Lines: how a store without an API reports back.

mod line;

use std::{
    collections::{BTreeSet, HashMap},
    io::{self, BufRead, Read},
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use jiff::Timestamp;
use shopwright_domain::{Money, OrderNumber, OrderRecord, Refund, RefundState, StoreId, text};
use shopwright_storage::{AuditEntry, Custody, Storage, Transaction};
use tokio::sync::mpsc;

use self::line::Line;
use crate::{Code, Desk, OpsError, StaffStore, refunds::total_with};

/// Short enough a transaction for checkouts to go on around it.
const LINES_PER_BATCH: usize = 1_000;
const MAX_LINE_BYTES: usize = 1 << 20;
const PROBLEMS_KEPT: usize = 100;
/// An imported `ORD-` number up to this is never given to an agent's order.
const HIGHEST_RESERVED_NUMBER: i64 = 1_000_000_000;

/// A line that was skipped. It does not repeat the line's text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct LineProblem {
    /// Its number.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

/// What an import did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ImportReport {
    /// Orders that are new.
    pub added: usize,
    /// Orders that changed.
    pub updated: usize,
    /// Orders that were known as they are.
    pub unchanged: usize,
    /// Lines that were skipped.
    pub skipped: usize,
    /// The first of those.
    pub problems: Vec<LineProblem>,
}

impl ImportReport {
    fn skip(&mut self, line: usize, cause: String) {
        self.skipped += 1;
        if self.problems.len() < PROBLEMS_KEPT {
            self.problems.push(LineProblem { line, cause });
        }
    }
}

/// Adds and updates the orders of a [`Desk`]'s stores.
pub struct Importer {
    desk: Desk,
    storage: Storage,
    actor: String,
}

type Batch = Vec<(usize, Result<Line, String>)>;

/// The stored orders of one store that a batch is about, and what it has made of them.
#[derive(Default)]
struct Changes {
    /// By [`key`] of each of their numbers.
    places: HashMap<String, usize>,
    orders: Vec<(Option<OrderRecord>, OrderRecord)>,
    touched: BTreeSet<usize>,
}

/// What two spellings of one order's number have in common.
fn key(number: &str) -> String {
    own_number(number)
        .map_or_else(|| number.trim_start_matches('#').to_lowercase(), |number| number.to_string())
}

fn own_number(number: &str) -> Option<OrderNumber> {
    number.parse().ok().filter(|_| text::code(number).starts_with("ord"))
}

impl Importer {
    /// The audit log names `actor` for what it changes.
    pub fn new(desk: Desk, storage: Storage, actor: String) -> Self {
        Self { desk, storage, actor }
    }

    /// Takes in every good line of `file`. Doing so again changes nothing.
    pub async fn import(&self, file: impl Read + Send + 'static) -> Result<ImportReport, OpsError> {
        let (batches, mut receiver) = mpsc::channel(2);
        let reading = tokio::task::spawn_blocking(move || read(file, &batches));
        let mut report = ImportReport::default();
        while let Some(batch) = receiver.recv().await {
            let mut transaction = self.storage.begin().await?;
            let written = self.write(&mut transaction, batch, &mut report).await;
            transaction.finish(written).await?;
        }
        let read = reading.await.map_err(io::Error::other).flatten();
        read.map_err(|error| {
            Code::InvalidArguments.because(format!("The file cannot be read: {error}"))
        })?;
        report.problems.sort_by_key(|problem| problem.line);
        Ok(report)
    }

    async fn write(
        &self,
        transaction: &mut Transaction,
        batch: Batch,
        report: &mut ImportReport,
    ) -> Result<(), OpsError> {
        transaction.lock_stock().await?;
        let mut by_store: HashMap<&StoreId, Vec<(usize, Line)>> = HashMap::new();
        for (number, line) in batch {
            let store = line.and_then(|line| {
                match self.desk.stores_named(line.store.as_deref()).as_deref() {
                    Ok([only]) => Ok((only.id(), line)),
                    Ok(_) => Err("`store` is missing".into()),
                    Err(error) => Err(error.to_string()),
                }
            });
            match store {
                Ok((store, line)) => by_store.entry(store).or_default().push((number, line)),
                Err(cause) => report.skip(number, cause),
            }
        }
        for (store, lines) in by_store {
            let store = self.desk.store(store)?;
            let numbers = Vec::from_iter(lines.iter().map(|(_, line)| line.id.as_str()));
            let own = Vec::from_iter(numbers.iter().filter_map(|number| own_number(number)));
            let mut changes = Changes::default();
            for order in transaction.records_numbered(store.id(), &numbers, &own).await? {
                changes.put(Some(order.clone()), order);
            }
            for (number, line) in lines {
                changes.apply(line, store).unwrap_or_else(|cause| report.skip(number, cause));
            }
            if let Some(highest) =
                own.into_iter().filter(|number| number.0 <= HIGHEST_RESERVED_NUMBER).max()
            {
                transaction.skip_order_numbers(highest).await?;
            }
            self.save(transaction, store, changes, report).await?;
        }
        Ok(())
    }

    async fn save(
        &self,
        transaction: &mut Transaction,
        store: &StaffStore,
        changes: Changes,
        report: &mut ImportReport,
    ) -> Result<(), OpsError> {
        let (mut rows, mut entries) = (Vec::new(), Vec::new());
        for (before, order) in changes.named() {
            if before.as_ref() == Some(order) {
                report.unchanged += 1;
                continue;
            }
            let is_copy = store.reader.is_some() && order.in_store.is_some();
            rows.push((order, if is_copy { Custody::Mirror } else { Custody::Own }));
            let Some(before) = before else {
                report.added += 1;
                continue;
            };
            report.updated += 1;
            entries.push(AuditEntry::change(before, order, "order_imported", &self.actor));
            let has_left = !order.status.is_unshipped();
            if let Some(number) = order.number.filter(|_| has_left && !is_copy) {
                transaction.end_reservations(number, Timestamp::now()).await?;
            }
            if order.payment.refunds != before.payment.refunds {
                mark_paid(transaction, order).await?;
            }
        }
        transaction.save_records(&rows).await?;
        Ok(transaction.audit(&entries).await?)
    }
}

/// The store has paid out the oldest refunds, as far as the sum that it reports covers them.
async fn mark_paid(transaction: &mut Transaction, order: &OrderRecord) -> Result<(), OpsError> {
    let currency = order.total.currency();
    let (reported, mut total) = (order.payment.refunded(currency)?, Money::zero(currency));
    let refunds = transaction.refunds_of(&order.store, &order.id()).await?;
    for refund in refunds.into_iter().filter(|refund| refund.state != RefundState::Failed) {
        total = total_with(total, &refund)?;
        if refund.state == RefundState::Owed && total <= reported {
            transaction.save_refund(&Refund { state: RefundState::Paid, ..refund }, None).await?;
        }
    }
    Ok(())
}

impl Changes {
    fn put(&mut self, before: Option<OrderRecord>, order: OrderRecord) {
        let numbers = order.in_store.iter().map(|it| it.number.clone()).chain([order.id()]);
        numbers.for_each(|number| _ = self.places.entry(key(&number)).or_insert(self.orders.len()));
        self.orders.push((before, order));
    }

    fn apply(&mut self, line: Line, store: &StaffStore) -> Result<(), String> {
        let place = self.places.get(&key(&line.id)).copied();
        let order = line.applied_to(place.map(|place| &self.orders[place].1), store)?;
        self.touched.insert(place.unwrap_or(self.orders.len()));
        match place {
            Some(place) => self.orders[place].1 = order,
            None => self.put(None, order),
        }
        Ok(())
    }

    /// The orders that some line was about.
    fn named(&self) -> impl Iterator<Item = &(Option<OrderRecord>, OrderRecord)> {
        self.touched.iter().map(|place| &self.orders[*place])
    }
}

fn read(file: impl Read, batches: &mpsc::Sender<Batch>) -> io::Result<()> {
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let (mut file, mut bytes, mut batch) = (io::BufReader::new(decoder), Vec::new(), Vec::new());
    for number in 1.. {
        bytes.clear();
        let size = file.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
        if size == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            file.skip_until(b'\n')?;
            batch.push((
                number,
                Err(format!("it is over the limit of {} MiB", MAX_LINE_BYTES >> 20)),
            ));
        } else if !bytes.trim_ascii().is_empty() {
            batch.push((number, Line::parse(&bytes)));
        }
        if size == 0 || batch.len() == LINES_PER_BATCH {
            batches
                .blocking_send(std::mem::take(&mut batch))
                .map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
        if size == 0 {
            break;
        }
    }
    Ok(())
}
