//! `catalog_checkout_submit`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_domain::{ConfirmedBy, ExportState, Money, QuoteLine, Recipient, StoreQuote};
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_shopping::{Checkout, CheckoutForm, Confirmation, PlacedOrder, Preview, Shop};

use crate::{
    registry::{Outcome, Visit, sentences},
    store::{Delivery, Payment},
};

pub(crate) const SPEC: ToolSpec = ToolSpec {
    name: "catalog_checkout_submit",
    title: "Check out",
    description: "Use this when the shopper wants to order the cart. First send their details, for example \
        name, email, address and city. Returns status needs_details with what is missing, or preview with \
        a quoteId and the full cost. Show that to the shopper. Only when they agree, call again with \
        confirmed: true and the quoteId: the status is then placed, or changed with a new quote. Never send \
        card numbers. To see the cart only, use catalog_cart_get.",
    effect: Effect::MovesMoney,
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arguments {
    /// The recipient's full name.
    #[schemars(length(max = 200))]
    name: Option<String>,
    /// This or phone is needed.
    #[schemars(length(max = 254))]
    email: Option<String>,
    /// With the country code, if known.
    #[schemars(length(max = 40))]
    phone: Option<String>,
    /// Street, house and flat.
    #[schemars(length(max = 300))]
    address: Option<String>,
    /// City or town.
    #[schemars(length(max = 100))]
    city: Option<String>,
    /// State or province.
    #[schemars(length(max = 100))]
    region: Option<String>,
    /// Postal or ZIP code.
    #[schemars(length(max = 20))]
    postal_code: Option<String>,
    /// Name or two-letter code.
    #[schemars(length(max = 100))]
    country: Option<String>,
    /// Method ids, such as ["express"], or ["store=express"] per store. Default: each store's first.
    #[serde(default)]
    #[schemars(length(max = 20), inner(length(max = 300)))]
    delivery_methods: Vec<String>,
    /// As for deliveryMethods.
    #[serde(default)]
    #[schemars(length(max = 20), inner(length(max = 300)))]
    payment_methods: Vec<String>,
    /// True if the order is for someone else.
    gift: Option<bool>,
    /// A note for the store.
    #[schemars(length(max = 1000))]
    note: Option<String>,
    /// True only after the shopper agreed to the preview.
    confirmed: Option<bool>,
    /// From that preview.
    #[schemars(length(max = 64))]
    quote_id: Option<String>,
    /// Any unique text.
    #[schemars(length(max = 200))]
    idempotency_key: Option<String>,
}

#[derive(Serialize, JsonSchema, Default)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Body {
    /// `needs_details`, `preview`, `changed` or `placed`.
    status: &'static str,
    message: String,
    missing: Vec<&'static str>,
    changes: Vec<String>,
    quote_id: Option<String>,
    expires_at: Option<String>,
    /// Masked.
    recipient: Option<MaskedRecipient>,
    gift: Option<bool>,
    note: Option<String>,
    /// The quote: one order to be placed for each.
    stores: Vec<QuotedCost>,
    orders: Vec<Receipt>,
    notices: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MaskedRecipient {
    name: String,
    email: Option<String>,
    phone: Option<String>,
    address: Option<String>,
    city: Option<String>,
    region: Option<String>,
    postal_code: Option<String>,
    country: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Cost {
    store: String,
    lines: Vec<Line>,
    delivery_method: Delivery,
    payment_method: Payment,
    subtotal: f64,
    /// Null if the total leaves it out.
    delivery: Option<f64>,
    tax: Option<f64>,
    /// True if the prices hold the tax already.
    tax_included: Option<bool>,
    total: f64,
    currency: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Line {
    product_id: String,
    title: String,
    options: IndexMap<String, String>,
    quantity: u32,
    price: f64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct QuotedCost {
    #[serde(flatten)]
    cost: Cost,
    other_delivery_methods: Vec<Delivery>,
    other_payment_methods: Vec<Payment>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Receipt {
    order_id: String,
    #[serde(flatten)]
    cost: Cost,
    /// `pending`: recorded here, and not yet in the store's own system.
    export_state: &'static str,
    payment_url: Option<String>,
}

pub(crate) async fn run(Visit { shop, shopper }: Visit, arguments: Arguments) -> Outcome<Body> {
    let Arguments {
        name,
        email,
        phone,
        address,
        city,
        region,
        postal_code,
        country,
        delivery_methods,
        payment_methods,
        gift,
        note,
        confirmed,
        quote_id,
        idempotency_key,
    } = arguments;
    let form = CheckoutForm {
        name,
        email,
        phone,
        address,
        city,
        region,
        postal_code,
        country,
        delivery_methods,
        payment_methods,
        gift,
        note,
    };
    let confirmation = quote_id.filter(|_| confirmed == Some(true)).map(|quote_id| Confirmation {
        quote_id,
        by: ConfirmedBy::Model,
        idempotency_key,
    });
    let checkout = shop.checkout(&shopper, &form, confirmation.as_ref()).await?;
    let message = checkout.message().to_string();
    let body = match checkout {
        Checkout::NeedsDetails(missing) => {
            Body { status: "needs_details", missing, ..Body::default() }
        }
        Checkout::Preview(preview) => Body { status: "preview", ..quoted(&shop, preview) },
        Checkout::Changed { changes, preview } => {
            let quoted = preview.map(|preview| quoted(&shop, preview)).unwrap_or_default();
            Body { status: "changed", changes: sentences(&changes), ..quoted }
        }
        Checkout::Placed { orders, .. } => Body {
            status: "placed",
            recipient: orders.first().map(|placed| (&placed.order.recipient).into()),
            gift: orders.first().map(|placed| placed.order.gift),
            orders: orders.iter().map(Receipt::from).collect(),
            ..Body::default()
        },
    };
    Ok(Body { message, ..body }.into())
}

fn quoted(shop: &Shop, Preview { quote, notices }: Preview) -> Body {
    let stores = quote.terms.stores.iter().map(|part| {
        let store = shop.store(&part.store);
        let deliveries = store.into_iter().flat_map(|store| &store.delivery);
        let payments = store.into_iter().flat_map(|store| &store.payment);
        QuotedCost {
            cost: part.into(),
            other_delivery_methods: deliveries
                .filter(|m| **m != part.delivery)
                .map(Delivery::from)
                .collect(),
            other_payment_methods: payments
                .filter(|m| **m != part.payment)
                .map(Payment::from)
                .collect(),
        }
    });
    Body {
        stores: stores.collect(),
        quote_id: Some(quote.id),
        expires_at: Some(format!("{:.0}", quote.expires_at)),
        recipient: Some((&quote.terms.recipient).into()),
        gift: Some(quote.terms.gift),
        note: quote.terms.note,
        notices: sentences(&notices),
        ..Body::default()
    }
}

impl From<&Recipient> for MaskedRecipient {
    fn from(recipient: &Recipient) -> Self {
        let place = recipient.destination.as_ref();
        Self {
            name: recipient.name.to_string(),
            email: recipient.email.as_ref().map(ToString::to_string),
            phone: recipient.phone.as_ref().map(ToString::to_string),
            address: place.map(|place| place.address.to_string()),
            city: place.map(|place| place.city.clone()),
            region: place.and_then(|place| place.region.clone()),
            postal_code: place.and_then(|place| place.postal_code.clone()),
            country: place.and_then(|place| place.country.clone()),
        }
    }
}

impl From<&StoreQuote> for Cost {
    fn from(part: &StoreQuote) -> Self {
        let line = |line: &QuoteLine| Line {
            product_id: line.product.to_string(),
            title: line.title.clone(),
            options: line.options.clone(),
            quantity: line.quantity,
            price: line.price.to_f64(),
        };
        Self {
            store: part.store.to_string(),
            lines: part.lines.iter().map(line).collect(),
            delivery_method: (&part.delivery).into(),
            payment_method: (&part.payment).into(),
            subtotal: part.subtotal.to_f64(),
            delivery: part.delivery_cost.map(Money::to_f64),
            tax: part.tax.map(|(_, amount)| amount.to_f64()),
            tax_included: part.tax.map(|(rule, _)| rule.included),
            total: part.total.to_f64(),
            currency: part.total.currency().code(),
        }
    }
}

impl From<&PlacedOrder> for Receipt {
    fn from(PlacedOrder { order, export }: &PlacedOrder) -> Self {
        let export_state = match export {
            ExportState::Pending => "pending",
        };
        Self {
            order_id: order.number.to_string(),
            cost: (&order.purchase).into(),
            export_state,
            payment_url: None,
        }
    }
}
