//! Refunds, and those that a person must decide on.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use crate::{FailedRule, Money, StoreId, StoreOrder};

/// Money that a store is to pay back. It is recorded before any moves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Refund {
    /// `REF-` and hexadecimal digits. The store knows a repeat by it.
    pub id: String,
    /// The order's store.
    pub store: StoreId,
    /// Its [`OrderRecord::id`](crate::OrderRecord::id).
    pub order_id: String,
    /// What its store calls it.
    pub in_store: Option<StoreOrder>,
    /// How much.
    pub amount: Money,
    /// What the store had reported as refunded by then, which so cannot include this refund.
    pub reported_before: Money,
    /// Why, without personal data.
    pub reason: String,
    /// Who asked for it, or approved it.
    pub actor: String,
    /// When.
    pub made_at: Timestamp,
    /// The escalation that a person approved. Without one, the policy allowed it.
    pub escalation: Option<String>,
    /// The idempotency key that it was asked for under.
    pub request_key: Option<String>,
    /// Where it stands.
    pub state: RefundState,
    /// Why the last attempt at it failed.
    pub failure: Option<String>,
}

impl Refund {
    /// Whether its money has moved, or who must still move it, in a sentence.
    pub fn outlook(&self) -> String {
        let amount = self.amount;
        match self.state {
            RefundState::Paid => format!("{amount} has been paid back."),
            RefundState::Paying => {
                format!("{amount} is being paid back; the store has not confirmed it yet.")
            }
            RefundState::Announcing | RefundState::Owed => format!(
                "{amount} is recorded as refunded. No money has moved: the store must still pay it out."
            ),
            RefundState::Failed => format!("The store refused to pay back {amount}."),
        }
    }
}

/// Where a refund stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RefundState {
    /// The store's platform is asked to pay it, and has not confirmed.
    Paying,
    /// The money has moved.
    Paid,
    /// The store must pay it out, and its webhook has not acknowledged that yet.
    Announcing,
    /// The store must pay it out.
    Owed,
    /// The platform refused, and no money moved.
    Failed,
}

impl RefundState {
    /// Whether further attempts are due.
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Paying | Self::Announcing)
    }
}

/// A refund that the policy did not allow.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Escalation {
    /// `ESC-` and hexadecimal digits.
    pub id: String,
    /// The order's store.
    pub store: StoreId,
    /// Its [`OrderRecord::id`](crate::OrderRecord::id).
    pub order_id: String,
    /// How much is asked for.
    pub amount: Money,
    /// Why, without personal data.
    pub reason: String,
    /// Who asked.
    pub actor: String,
    /// When.
    pub made_at: Timestamp,
    /// The rules that it failed when it was last judged.
    pub failed: Vec<FailedRule>,
    /// What its store had refunded of the order by itself at that time.
    pub refunded_by_store: Money,
    /// The idempotency key that it was asked for under.
    pub request_key: Option<String>,
    /// Where it stands.
    pub status: EscalationStatus,
    /// Who closed it, and when.
    pub decided: Option<(String, Timestamp)>,
}

/// Where an escalation stands.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EscalationStatus {
    /// It waits for a person.
    PendingApproval,
    /// A person said yes.
    Approved,
    /// A person said no.
    Rejected,
    /// The facts changed, and the policy allowed the refund after all.
    Superseded,
}
