//! `catalog_checkout_submit`, whose arguments and reply `order_create` shares.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_domain::{ConfirmedBy, Recipient};
use shopwright_mcp_transport::{Effect, Meta, Reply, ToolSpec};
use shopwright_shopping::{
    Checkout, CheckoutForm, Confirmation, Consent, Goods, Language, Preview, Shop,
};

use crate::{
    cost::{QuotedCost, Receipt},
    registry::{Failure, Outcome, Visit, sentences},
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
    /// `needs_details`, `preview`, `changed`, `declined` or `placed`.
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
    /// The preferences that filled in details.
    from_profile: Vec<String>,
    /// Orders of the same goods in the last ten minutes.
    duplicate_of: Vec<String>,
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

impl Arguments {
    pub(crate) fn confirms(&self) -> bool {
        self.confirmed == Some(true) && self.quote_id.is_some()
    }
}

pub(crate) async fn run(visit: Visit, arguments: Arguments) -> Outcome<Body> {
    buy(visit, Goods::Cart, arguments).await
}

pub(crate) async fn buy(visit: Visit, goods: Goods, arguments: Arguments) -> Outcome<Body> {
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
    let (language, Visit { shop, shopper, asker }) = (visit.language().await, &visit);
    let consent =
        if asker.is_some() { Consent::ToBeAsked } else { Consent::Given(ConfirmedBy::Model) };
    let confirmation = quote_id.filter(|_| confirmed == Some(true)).map(|quote_id| Confirmation {
        quote_id,
        consent,
        idempotency_key,
    });
    let mut checkout = shop.checkout(shopper, &goods, &form, confirmation.as_ref()).await?;
    if let (Checkout::Ask(question), Some(asker), Some(asked)) = (&checkout, asker, confirmation) {
        let answer = asker.confirm(&asked.quote_id, question.render(language)).await;
        checkout = if answer.map_err(Failure::Transport)? {
            let agreed = Confirmation { consent: Consent::Given(ConfirmedBy::User), ..asked };
            shop.checkout(shopper, &Goods::AsBefore, &form, Some(&agreed)).await?
        } else {
            shop.decline(shopper, &asked).await?
        };
    }
    Ok(reply(shop, checkout, language))
}

pub(crate) fn reply(shop: &Shop, checkout: Checkout, language: Language) -> Reply<Body> {
    let message = checkout.message().render(language);
    let body = match checkout {
        Checkout::NeedsDetails(missing) => {
            Body { status: "needs_details", missing, ..Body::default() }
        }
        Checkout::Preview(preview) => Body { status: "preview", ..quoted(shop, preview, language) },
        Checkout::Changed { changes, preview } => {
            let quoted = preview.map(|preview| quoted(shop, preview, language)).unwrap_or_default();
            Body { status: "changed", changes: sentences(&changes, language), ..quoted }
        }
        Checkout::Ask(_) | Checkout::Declined => Body { status: "declined", ..Body::default() },
        Checkout::Placed { orders, .. } => Body {
            status: "placed",
            recipient: orders.first().map(|placed| (&placed.order.recipient).into()),
            gift: orders.first().map(|placed| placed.order.gift),
            orders: orders.iter().map(|order| Receipt::new(shop, order, language)).collect(),
            ..Body::default()
        },
    };
    let approve = |meta: Meta, id: &String| meta.with("shopwright/approval", shop.approval(id));
    Reply {
        meta: body.quote_id.iter().fold(Meta::default(), approve),
        body: Body { message, ..body },
    }
}

fn quoted(shop: &Shop, preview: Preview, language: Language) -> Body {
    let Preview { quote, from_profile, duplicate_of, notices } = preview;
    let stores = quote
        .terms
        .stores
        .iter()
        .map(|part| QuotedCost::new(part, shop.store(&part.store).as_deref(), language));
    Body {
        stores: stores.collect(),
        quote_id: Some(quote.id),
        expires_at: Some(format!("{:.0}", quote.expires_at)),
        recipient: Some((&quote.terms.recipient).into()),
        gift: Some(quote.terms.gift),
        note: quote.terms.note,
        from_profile: from_profile.iter().map(|key| key.as_str().into()).collect(),
        duplicate_of: duplicate_of.iter().map(ToString::to_string).collect(),
        notices: sentences(&notices, language),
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
            city: place.and_then(|place| place.city.clone()),
            region: place.and_then(|place| place.region.clone()),
            postal_code: place.and_then(|place| place.postal_code.clone()),
            country: place.and_then(|place| place.country.clone()),
        }
    }
}
