//! The whole table: each event against each state that an order can reach.

use jiff::Timestamp;

use super::*;
use crate::{OrderRecord, OrderStatus, pricing::tests::quote};

fn placed() -> OrderState {
    let recipient = Recipient {
        name: "Ann Lee".parse().unwrap(),
        email: "ann@example.com".parse().ok(),
        phone: None,
        destination: None,
    };
    let order = Order {
        number: OrderNumber(1),
        placed_at: Timestamp::UNIX_EPOCH,
        confirmed_by: ConfirmedBy::User,
        recipient,
        gift: false,
        note: None,
        purchase: quote(1, "0", true),
    };
    Transition::place(order, "key".into()).order().clone()
}

fn event(name: &str, order: &OrderState) -> OrderEvent {
    let in_store = StoreOrder { id: "7".into(), number: "7".into() };
    match name {
        "step" => OrderEvent::ExportStepBegun("post".into()),
        "sent" => OrderEvent::Exported(None),
        "numbered" => OrderEvent::Exported(Some(in_store)),
        "delay" => OrderEvent::ExportDelayed("down".into()),
        "fail" => OrderEvent::ExportFailed("refused".into()),
        "drop" => OrderEvent::ExportDropped,
        "keep" => OrderEvent::Kept,
        "retry" => OrderEvent::ExportRetried,
        "by-hand" => OrderEvent::EnteredByHand,
        "count" => OrderEvent::Counted,
        "cancel" => OrderEvent::Cancelled,
        "ask" => OrderEvent::PlatformReported(None),
        status => {
            let status = status.parse().unwrap();
            OrderEvent::StaffReported(Box::new(OrderRecord { status, ..order.record.clone() }))
        }
    }
}

/// Plays the events that `story` names. All but the last must be legal.
fn play(story: &str, fulfilment: Fulfilment) -> Result<Transition, IllegalTransition> {
    let (earlier, last) = story.rsplit_once(' ').unwrap_or(("", story));
    let before = match earlier {
        "" => placed(),
        _ => play(earlier, fulfilment).expect(story).order().clone(),
    };
    Transition::of(&before, event(last, &before), fulfilment, Timestamp::UNIX_EPOCH)
}

#[test]
fn an_illegal_transition_is_refused_with_its_reason() {
    use IllegalTransition::*;
    for (story, reason) in [
        ("keep shipped cancel", Shipped),
        ("keep delivered cancel", Shipped),
        ("keep shipped cancelled", Shipped),
        ("keep delivered cancelled", Shipped),
        ("keep cancel shipped", ShippingCancelled),
        ("keep cancelled delivered", ShippingCancelled),
        ("cancel cancel", Cancelled),
        ("cancel step", Cancelled),
        ("cancelled step", Cancelled),
        ("cancel retry", Cancelled),
        ("cancel by-hand", Cancelled),
        ("cancel count", Cancelled),
        ("cancel keep", Cancelled),
        ("sent sent", Exported),
        ("sent step", Exported),
        ("sent retry", Exported),
        ("sent by-hand", Exported),
        ("sent fail", Exported),
        ("by-hand delay", Exported),
        ("fail step", NotBeingExported),
        ("fail sent", NotBeingExported),
        ("keep delay", NotBeingExported),
        ("keep ask", NotBeingExported),
        ("cancelled processing drop", NotBeingExported),
        ("step keep", NotBeingExported),
    ] {
        assert_eq!(play(story, Fulfilment::ByStaff), Err(reason), "{story}");
    }
    assert_eq!(play("numbered cancel", Fulfilment::ByPlatform), Err(CancelledByPlatformOnly));
    let own = Transition::import(placed().record, Fulfilment::ByStaff).order().clone();
    let cancelling =
        Transition::of(&own, OrderEvent::Cancelled, Fulfilment::ByStaff, Timestamp::MAX);
    assert_eq!(cancelling, Err(NotPlacedHere));
}

#[test]
fn an_export_ends_where_its_story_leads() {
    for (story, export) in [
        ("step delay", ExportState::Unknown),
        ("step fail retry", ExportState::Unknown),
        ("keep retry", ExportState::Pending),
        ("step cancel sent", ExportState::Stuck),
        ("step cancel sent cancel", ExportState::Cancelled),
        ("cancel processing", ExportState::Pending),
        ("sent cancel processing", ExportState::Exported),
    ] {
        let order = play(story, Fulfilment::ByStaff).unwrap().order().clone();
        assert_eq!(order.placement.unwrap().export, export, "{story}");
    }
}

#[test]
fn in_every_story_only_cancelling_frees_stock_and_only_reopening_takes_it() {
    let names = "step sent numbered delay fail drop keep retry by-hand count cancel ask \
                 pending processing shipped delivered cancelled";
    for fulfilment in [Fulfilment::ByStaff, Fulfilment::ByPlatform] {
        let mut reached = vec![placed()];
        let mut next = 0;
        while let Some(before) = reached.get(next).cloned() {
            next += 1;
            for name in names.split(' ') {
                let event = event(name, &before);
                let Ok(done) = Transition::of(&before, event, fulfilment, Timestamp::UNIX_EPOCH)
                else {
                    continue;
                };
                let (after, effects) = (done.order(), done.effects());
                let is_open = |order: &OrderState| order.record.status != OrderStatus::Cancelled;
                let reserves = effects.iter().any(|effect| matches!(effect, Effect::Reserve(_)));
                assert_eq!(effects.contains(&Effect::Release), is_open(&before) && !is_open(after));
                assert_eq!(reserves, !is_open(&before) && is_open(after) && !after.is_mirror);
                if before.record.status != after.record.status {
                    assert!(effects.iter().any(|effect| matches!(effect, Effect::Audit(_))));
                }
                if !reached.contains(after) {
                    reached.push(after.clone());
                }
            }
        }
        assert!(reached.len() > 100);
    }
}
