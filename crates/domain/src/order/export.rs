//! An order's way to its store.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::ports::Checkpoint;

/// Whether an order has reached the store's own system.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum ExportState {
    /// It waits to be sent.
    Pending,
    /// Sending has begun, and the store may or may not have it.
    Unknown,
    /// The store has it.
    Exported,
    /// It cannot go on without a person.
    Stuck,
    /// The store takes no orders, so it stays in Shopwright for the staff.
    Kept,
    /// A person stopped it.
    Cancelled,
}

impl ExportState {
    /// Whether further attempts are made by themselves.
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Pending | Self::Unknown)
    }
}

/// What has happened to an export so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportProgress {
    /// Names the order to its store. It is random, since a restored backup repeats numbers.
    pub key: String,
    /// Why the last attempt failed.
    pub failure: Option<String>,
    /// The last step that was begun.
    pub checkpoint: Option<Checkpoint>,
    /// When the store took the order.
    pub exported_at: Option<Timestamp>,
    /// When the store was last asked what has become of it.
    pub checked_at: Option<Timestamp>,
    /// The staff have reported on the order, so they have it whatever became of the export.
    pub is_marked: bool,
}
