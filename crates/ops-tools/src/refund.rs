//! `refund_order`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_domain::{EscalationStatus, FailedRule, Refund, RefundState};
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_operations::{Claim, Code, RefundOutcome, RefundRequest, Refunds, Verdict};

use crate::{
    arguments::OneOrder,
    registry::{Outcome, Question},
    views::{About, time},
};

pub(crate) const REFUND: ToolSpec = ToolSpec {
    name: "refund_order",
    title: "Refund an order",
    description: "Use this only when the user asks for a refund, for example orderId: \"ORD-004\", amount: 10; with \
        dryRun: true for \"would this go through?\". The store's policy decides: the refund is automatic, or escalated \
        to a manager. Returns which, and whether money moved. Never change the amount to get past the policy. For an \
        earlier refund, use get_refund_status.",
    effect: Effect::MovesMoney,
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arguments {
    #[serde(flatten)]
    order: OneOrder,
    /// Why, without personal data.
    #[schemars(length(max = 500))]
    reason: String,
    /// In the order's currency. Default: its total.
    amount: Option<f64>,
    /// Any unique text. A second refund of the same amount needs its own.
    #[schemars(length(max = 200))]
    idempotency_key: Option<String>,
    /// True only says what would happen.
    dry_run: Option<bool>,
}

#[derive(Serialize, JsonSchema, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Automatic,
    Escalated,
    AlreadyRefunded,
    Preview,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Body {
    mode: Mode,
    /// In a preview, the mode that a real call would get.
    would_be: Option<Mode>,
    #[serde(flatten)]
    about: About,
    amount: f64,
    currency: &'static str,
    refund_id: Option<String>,
    refunded_at: Option<String>,
    money_moved: bool,
    escalation_id: Option<String>,
    status: Option<&'static str>,
    reasons: Vec<String>,
    message: String,
}

pub(crate) async fn refund(
    refunds: Refunds,
    question: Question,
    arguments: Arguments,
) -> Outcome<Body> {
    let amount = arguments.amount.map(|amount| amount.to_string().parse()).transpose();
    let request = RefundRequest {
        order: &arguments.order.order_id,
        store: question.store(),
        amount: amount.map_err(|_| {
            Code::InvalidArguments.because("amount is no sum of money. Nothing was refunded.")
        })?,
        reason: &arguments.reason,
        idempotency_key: arguments.idempotency_key.as_deref(),
        actor: question.caller.name(),
    };
    if arguments.dry_run != Some(true) {
        let (claim, outcome) = refunds.request(&request).await?;
        return Ok(Body::of(&claim, outcome));
    }
    let (claim, verdict) = refunds.preview(&request).await?;
    let body = match verdict {
        Verdict::Known(outcome) => Body::of(&claim, *outcome),
        Verdict::Automatic => Body::new(&claim, Mode::Automatic, "The refund would be automatic."),
        Verdict::Escalate(failed) => Body {
            reasons: reasons(failed),
            ..Body::new(&claim, Mode::Escalated, "The refund would go to a manager.")
        },
    };
    let message = format!("This was a dry run, and changed nothing. {}", body.message);
    Ok(Body { mode: Mode::Preview, would_be: Some(body.mode), message, ..body })
}

fn reasons(failed: Vec<FailedRule>) -> Vec<String> {
    failed.into_iter().map(|failed| failed.reason).collect()
}

impl Body {
    fn new(claim: &Claim, mode: Mode, message: &str) -> Self {
        Self {
            mode,
            would_be: None,
            about: About::from(&claim.order),
            amount: claim.amount.to_f64(),
            currency: claim.amount.currency().code(),
            refund_id: None,
            refunded_at: None,
            money_moved: false,
            escalation_id: None,
            status: None,
            reasons: Vec::new(),
            message: message.into(),
        }
    }

    fn of(claim: &Claim, outcome: RefundOutcome) -> Self {
        match outcome {
            RefundOutcome::Automatic(refund) => Self::refunded(claim, Mode::Automatic, refund),
            RefundOutcome::AlreadyRefunded(refunded) => {
                let message = format!(
                    "{refunded} has been refunded already, which is all. Another try is pointless."
                );
                Self::new(claim, Mode::AlreadyRefunded, &message)
            }
            RefundOutcome::Escalated(escalation, refund) => {
                let message = match escalation.status {
                    EscalationStatus::Rejected => {
                        "A manager has rejected this refund. Another try is pointless."
                    }
                    _ => {
                        "No money moved: a manager must approve this refund. Tell the user, and do not try other amounts."
                    }
                };
                let unpaid = || Self::new(claim, Mode::Escalated, message);
                Self {
                    escalation_id: Some(escalation.id),
                    status: Some(escalation.status.into()),
                    reasons: reasons(escalation.failed),
                    ..refund.map_or_else(unpaid, |refund| {
                        Self::refunded(claim, Mode::Escalated, refund)
                    })
                }
            }
        }
    }

    fn refunded(claim: &Claim, mode: Mode, refund: Refund) -> Self {
        Self {
            refunded_at: Some(time(refund.made_at)),
            money_moved: refund.state == RefundState::Paid,
            ..Self {
                refund_id: Some(refund.id.clone()),
                ..Self::new(claim, mode, &refund.outlook())
            }
        }
    }
}
