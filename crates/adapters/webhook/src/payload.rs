//! What a message holds. A repeat has the same bytes.

use serde_json::{Value, json};
use shopwright_domain::{Email, Money, Order, Phone, QuoteLine};

pub(crate) fn order(order: &Order) -> Value {
    let recipient = &order.recipient;
    let purchase = &order.purchase;
    let line = |line: &QuoteLine| {
        json!({
            "productId": line.product_source_id,
            "variantId": line.variant_source_id,
            "sku": line.sku,
            "title": line.title,
            "options": line.options,
            "quantity": line.quantity,
            "price": line.price.to_f64(),
        })
    };
    let address =
        recipient.destination.as_ref().filter(|_| !purchase.delivery.pickup).map(|destination| {
            json!({
                "address": destination.address.reveal(),
                "city": destination.city,
                "region": destination.region,
                "postalCode": destination.postal_code,
                "country": destination.country,
            })
        });
    json!({
        "orderId": order.number.to_string(),
        "store": purchase.store,
        "confirmedBy": order.confirmed_by,
        "customer": {
            "name": recipient.name.reveal(),
            "email": recipient.email.as_ref().map(Email::reveal),
            "phone": recipient.phone.as_ref().map(Phone::reveal),
        },
        "shippingAddress": address,
        "gift": order.gift,
        "note": order.note,
        "lines": Vec::from_iter(purchase.lines.iter().map(line)),
        "deliveryMethod": { "id": purchase.delivery.id, "name": purchase.delivery.name },
        "paymentMethod": purchase.payment,
        "subtotal": purchase.subtotal.to_f64(),
        "delivery": purchase.delivery_cost.map(Money::to_f64),
        "tax": purchase.tax.map(|tax| tax.amount.to_f64()),
        "taxIncluded": purchase.tax.map(|tax| tax.included),
        "total": purchase.total.to_f64(),
        "currency": purchase.total.currency(),
    })
}

pub(crate) fn refund(refund: &shopwright_domain::Refund) -> Value {
    json!({
        "refundId": refund.id,
        "store": refund.store,
        "orderId": refund.order_id,
        "storeOrderId": refund.in_store.as_ref().map(|order| &order.number),
        "amount": refund.amount.to_f64(),
        "currency": refund.amount.currency(),
        "reason": refund.reason,
    })
}
