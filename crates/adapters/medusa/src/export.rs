//! An order by the cart route. Only completing the cart makes one, so the checkpoint is the id of
//! the cart whose completion was begun.

use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_domain::{
    ARRANGED_ID, Email, Phone, StoreOrder,
    ports::{Export, ExportError, OrderSink},
};

use crate::{
    Medusa,
    api::{ApiError, Path},
    cart::{Cart, Contents},
};

/// The key of an order's metadata that holds its export's key.
pub(crate) const EXPORT_KEY: &str = "shopwright_key";
const CLOCK_SKEW: SignedDuration = SignedDuration::from_hours(1);

#[derive(Deserialize)]
struct Made {
    id: String,
    display_id: u64,
    payment_status: Option<String>,
    #[serde(default)]
    cart: Value,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Completion {
    order: Option<Made>,
}

impl From<&Made> for StoreOrder {
    fn from(order: &Made) -> Self {
        Self { id: order.id.clone(), number: order.display_id.to_string() }
    }
}

#[async_trait]
impl OrderSink for Medusa {
    async fn send(&self, export: Export<'_>) -> Result<Option<StoreOrder>, ExportError> {
        let mut earlier = None;
        if let Some(checkpoint) = &export.checkpoint {
            let settled = export.ensure_settled(&checkpoint.step);
            if let Some(order) = self.find(&export, settled.clone()).await? {
                return Ok(Some(order));
            }
            settled?;
            earlier = match self.cart(&checkpoint.step).await {
                Err(ApiError::Refused { status: 404, .. }) => None,
                cart => Some(cart?),
            };
        }
        // The same cart again, since Medusa makes no second order of one.
        let cart = match earlier {
            Some(cart) => cart,
            None => self.new_cart(&export).await?,
        };
        let agreed = export.order.purchase.total;
        if cart.total().ok() != Some(agreed) {
            let asked = cart.total().map_or_else(|error| error.to_string(), |it| it.to_string());
            return Err(ExportError::Stuck(format!(
                "Medusa now asks {asked}, and the shopper agreed to {agreed}"
            )));
        }
        if cart.completed_at.is_none() {
            self.arrange_payment(&cart).await?;
        }
        export.journal.begin(&cart.id).await?;
        let path = ["carts", &cart.id, "complete"];
        let done: Completion =
            self.api.post(Path::Store(&path), "id,display_id", &json!({})).await?;
        let unpaid = || {
            let provider = self.payment_provider();
            ExportError::Stuck(format!(
                "Medusa's provider {provider} did not authorize the payment"
            ))
        };
        done.order.as_ref().map(|order| Some(order.into())).ok_or_else(unpaid)
    }
}

impl Medusa {
    /// The order that an earlier attempt made. `settled` fails while that may still be running.
    async fn find(
        &self,
        export: &Export<'_>,
        settled: Result<(), ExportError>,
    ) -> Result<Option<StoreOrder>, ExportError> {
        let since = export.order.placed_at.saturating_sub(CLOCK_SKEW).unwrap_or(Timestamp::MIN);
        let query = [
            ("created_at[$gte]", &*format!("{since:.3}")),
            ("fields", "id,display_id,metadata,cart.id"),
        ];
        let orders = self.api.all::<Made>(Path::Admin(&["orders"]), &query).await;
        let mut orders = orders.map_err(shopwright_domain::ports::SourceError::from)?;
        orders.retain(|order| order.metadata[EXPORT_KEY] == export.key);
        let is_whole = |order: &Made| {
            order.cart.is_object()
                && (order.payment_status.as_deref() != Some("not_paid")
                    || export.order.purchase.total.non_zero().is_none())
        };
        match &orders[..] {
            [] => Ok(None),
            [only] if is_whole(only) => Ok(Some(only.into())),
            all => {
                settled?;
                let numbers = Vec::from_iter(all.iter().map(|it| format!("#{}", it.display_id)));
                Err(ExportError::Stuck(format!(
                    "Medusa stopped while it made the order, and left {} without a cart or a payment; \
                     check it there",
                    numbers.join(" and ")
                )))
            }
        }
    }

    async fn new_cart(&self, export: &Export<'_>) -> Result<Cart, ExportError> {
        let order = export.order;
        let recipient = &order.recipient;
        let name = recipient.name.reveal();
        let (first_name, last_name) = name.rsplit_once(' ').unwrap_or((name, ""));
        let destination = recipient.destination.clone().filter(|_| !order.purchase.delivery.pickup);
        let body = json!({
            "email": recipient.email.as_ref().map(Email::reveal),
            "shipping_address": {
                "first_name": first_name,
                "last_name": last_name,
                "phone": recipient.phone.as_ref().map(Phone::reveal),
                "address_1": destination.as_ref().map(|it| it.address.reveal()),
            },
            "metadata": {
                EXPORT_KEY: export.key,
                "shopwright_order": order.number.to_string(),
                "payment_method": order.purchase.payment.name,
                "gift": order.gift,
                "note": order.note,
            },
        });
        let contents = Contents {
            lines: &order.purchase.lines,
            destination: destination.as_ref(),
            shipping_option: Some(order.purchase.delivery.id.as_str())
                .filter(|id| *id != ARRANGED_ID),
        };
        Ok(self.fill_cart(contents, body).await?.0)
    }

    /// Both steps may be repeated.
    async fn arrange_payment(&self, cart: &Cart) -> Result<(), ApiError> {
        let body = json!({ "cart_id": cart.id });
        let made: Value = self.api.post(Path::Store(&["payment-collections"]), "id", &body).await?;
        let id = made["payment_collection"]["id"].as_str().unwrap_or_default();
        let body = json!({ "provider_id": self.payment_provider() });
        let path = ["payment-collections", id, "payment-sessions"];
        self.api.post::<Value>(Path::Store(&path), "id", &body).await.map(drop)
    }
}
