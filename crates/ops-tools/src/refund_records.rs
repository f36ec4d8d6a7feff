//! `get_refund_status` and `list_escalations`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_domain::{Escalation, EscalationStatus, Refund, RefundState};
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_operations::{Answer, RefundHistory};

use crate::{
    arguments::{OneOrder, Paged, Paging},
    registry::{Outcome, Question},
    views::{About, time},
};

pub(crate) const STATUS: ToolSpec = ToolSpec {
    name: "get_refund_status",
    title: "Get an order's refunds",
    description: "Use this for whether an order was refunded or a refund awaits approval, for example orderId: \
        \"ORD-004\". Returns the sum refunded, the refunds made through Shopwright, and the escalations. For the \
        manager's whole queue, use list_escalations.",
    effect: Effect::Reads,
};

pub(crate) const ESCALATIONS: ToolSpec = ToolSpec {
    name: "list_escalations",
    title: "List escalated refunds",
    description: "Use this for the refunds that wait for a manager, or for example status: \"rejected\" for closed \
        ones. Returns them oldest first, with the rules that each failed. Only a person can approve one, at the \
        command line. For one order, use get_refund_status.",
    effect: Effect::Reads,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RefundView {
    refund_id: String,
    order_id: String,
    amount: f64,
    currency: &'static str,
    state: &'static str,
    money_moved: bool,
    reason: Option<String>,
    refunded_at: String,
    failure: Option<String>,
}

impl From<Refund> for RefundView {
    fn from(refund: Refund) -> Self {
        Self {
            refund_id: refund.id,
            order_id: refund.order_id,
            amount: refund.amount.to_f64(),
            currency: refund.amount.currency().code(),
            state: refund.state.into(),
            money_moved: refund.state == RefundState::Paid,
            reason: Some(refund.reason),
            refunded_at: time(refund.made_at),
            failure: refund.failure,
        }
    }
}

impl RefundView {
    pub(crate) fn without_reason(self) -> Self {
        Self { reason: None, ..self }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct EscalationView {
    escalation_id: String,
    order_id: String,
    store: String,
    amount: f64,
    currency: &'static str,
    status: &'static str,
    reason: String,
    reasons: Vec<String>,
    requested_by: String,
    requested_at: String,
    decided_by: Option<String>,
    decided_at: Option<String>,
}

impl From<Escalation> for EscalationView {
    fn from(escalation: Escalation) -> Self {
        let (decided_by, decided_at) = escalation.decided.unzip();
        Self {
            escalation_id: escalation.id,
            order_id: escalation.order_id,
            store: escalation.store.to_string(),
            amount: escalation.amount.to_f64(),
            currency: escalation.amount.currency().code(),
            status: escalation.status.into(),
            reason: escalation.reason,
            reasons: escalation.failed.into_iter().map(|failed| failed.reason).collect(),
            requested_by: escalation.actor,
            requested_at: time(escalation.made_at),
            decided_by,
            decided_at: decided_at.map(time),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StatusBody {
    #[serde(flatten)]
    about: About,
    payment_status: Option<&'static str>,
    /// By anyone, the store itself included.
    refunded: f64,
    currency: &'static str,
    refunds: Vec<RefundView>,
    escalations: Vec<EscalationView>,
    notices: Vec<String>,
}

pub(crate) async fn status(question: Question, arguments: OneOrder) -> Outcome<StatusBody> {
    let Answer { value: RefundHistory { case, escalations }, gaps } =
        question.desk.refund_history(&arguments.order_id, question.store()).await?;
    Ok(StatusBody {
        about: About::from(&case.order),
        payment_status: case.payment_status().map(Into::into),
        refunded: case.refunded.to_f64(),
        currency: case.refunded.currency().code(),
        refunds: case.refunds.into_iter().map(Into::into).collect(),
        escalations: escalations.into_iter().map(Into::into).collect(),
        notices: gaps,
    })
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct QueueArguments {
    /// Default pending_approval.
    status: Option<Status>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    PendingApproval,
    Approved,
    Rejected,
    Superseded,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct QueueBody {
    escalations: Vec<EscalationView>,
    #[serde(flatten)]
    paged: Paged,
}

pub(crate) async fn escalations(
    question: Question,
    arguments: QueueArguments,
) -> Outcome<QueueBody> {
    let status = match arguments.status {
        None | Some(Status::PendingApproval) => EscalationStatus::PendingApproval,
        Some(Status::Approved) => EscalationStatus::Approved,
        Some(Status::Rejected) => EscalationStatus::Rejected,
        Some(Status::Superseded) => EscalationStatus::Superseded,
    };
    let (found, total) =
        question.desk.escalations(status, question.store(), arguments.paging.page()).await?;
    Ok(QueueBody {
        escalations: found.into_iter().map(Into::into).collect(),
        paged: arguments.paging.within(Some(total)),
    })
}
