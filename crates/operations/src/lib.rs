//! What can the staff ask, and do? A [`Desk`] answers their questions about orders, stock and
//! sales, and holds nothing that can write. [`Refunds`] and [`Importer`] are what writes.
//!
//! A store that can be asked is asked live, so that orders placed on its website count too. Any
//! other is answered from the orders that were placed here or imported, and its synced catalog.

mod by_number;
mod case;
mod days;
mod desk;
mod error;
mod health;
mod import;
mod inventory;
mod refunds;
mod reports;
mod scan;
mod search;

pub use case::{Case, Event, Holdup, RefundHistory};
pub use days::{Days, Edge, Period};
pub use desk::{Answer, Desk, StaffStore};
pub use error::{Code, OpsError};
pub use health::{Health, StoreHealth};
pub use import::{ImportReport, Importer, LineProblem};
pub use inventory::StockLevel;
pub use refunds::{Claim, Payer, RefundOutcome, RefundRequest, Refunds, Verdict};
pub use reports::{Bought, Sales, Totals};
pub use search::{OrderPage, Page};
