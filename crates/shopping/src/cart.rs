//! Filling and changing the cart. A cart reserves nothing; an order does.

use indexmap::IndexMap;
use jiff::Timestamp;
use shopwright_domain::{
    Attributes, Basket, Cart, CartLine, MAX_CART_LINES, Money, Product, ProductId, Stock, StoreId,
};
use shopwright_storage::{Choice, Connection, Transaction};

use crate::{
    Code, Message, Shop, ShopError, Shopper,
    find::time_of_search,
    message::{list, quoted},
    offers::{Offers, unknown_product},
    variants,
};

/// Something to buy, as a shopper names it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    /// The product.
    pub product: ProductRef,
    /// The variant's id, the store's own id for it, or its SKU.
    pub variant: Option<String>,
    /// The variant's options. An empty name stands for any.
    pub options: Vec<(String, String)>,
    /// How many units.
    pub quantity: std::num::NonZeroU32,
}

/// A way to name a product.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProductRef {
    /// By Shopwright's id, or the store's own.
    Id(String),
    /// By its number in search results.
    Choice {
        /// The number.
        number: u32,
        /// The search; the shopper's latest if `None`.
        search_id: Option<String>,
        /// The id that the caller takes it to have. A mismatch is refused.
        id: Option<String>,
    },
}

/// A way to name a cart line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LineRef {
    /// By its number.
    Number(u32),
    /// By its key, which is its variant's id.
    Key(String),
    /// By its product, if that is on one line only.
    Product(String),
}

/// A cart at today's prices.
#[derive(Debug, Clone)]
pub struct CartView {
    /// The lines, oldest first.
    pub lines: Vec<LineView>,
    /// The goods' value for each store and currency, before delivery and added tax.
    pub totals: Vec<(StoreId, Money)>,
    /// What the call did, then whatever has changed about the goods.
    pub notices: Vec<Message>,
}

/// A cart line at today's price.
#[derive(Debug, Clone)]
pub struct LineView {
    /// The line.
    pub line: CartLine,
    /// The price of one unit, and of all. `None` if it is no longer on sale.
    pub price: Option<(Money, Money)>,
    /// Whether all its units can be had.
    pub in_stock: bool,
    /// Its product's main picture.
    pub image: Option<String>,
}

impl Shop {
    /// The shopper's cart.
    pub async fn cart(&self, shopper: &Shopper) -> Result<CartView, ShopError> {
        let mut connection = self.storage.connect().await?;
        let cart = connection.cart(&shopper.id, Basket::Cart).await?;
        self.view(&mut connection, &cart, None).await
    }

    /// Adds `item`. With an `idempotency_key`, a repeat of the same call adds nothing.
    pub async fn add_to_cart(
        &self,
        shopper: &Shopper,
        item: &Item,
        idempotency_key: Option<&str>,
    ) -> Result<CartView, ShopError> {
        self.snapshot().await?;
        let mut edit = self.edit_cart(shopper).await?;
        let outcome = self
            .put_item(&mut edit.transaction, shopper, &mut edit.cart, item, idempotency_key)
            .await;
        edit.finish(outcome).await
    }

    /// Sets a line's quantity. Zero removes it.
    pub async fn update_line(
        &self,
        shopper: &Shopper,
        line: &LineRef,
        quantity: u32,
    ) -> Result<CartView, ShopError> {
        let mut edit = self.edit_cart(shopper).await?;
        let outcome = self.update(&mut edit, line, quantity).await;
        edit.finish(outcome).await
    }

    /// Empties the cart, and forgets the checkout details given for it.
    pub async fn clear_cart(&self, shopper: &Shopper) -> Result<CartView, ShopError> {
        let mut edit = self.edit_cart(shopper).await?;
        edit.cart = Cart::default();
        edit.finish(Ok(message!("cart_cleared"))).await
    }

    async fn edit_cart<'a>(&'a self, shopper: &'a Shopper) -> Result<CartEdit<'a>, ShopError> {
        let mut transaction = self.storage.begin().await?;
        transaction.lock_shopper(&shopper.id).await?;
        let cart = transaction.cart(&shopper.id, Basket::Cart).await?;
        Ok(CartEdit { shop: self, shopper, transaction, cart })
    }

    pub(crate) async fn put_item(
        &self,
        transaction: &mut Transaction,
        shopper: &Shopper,
        cart: &mut Cart,
        item: &Item,
        key: Option<&str>,
    ) -> Result<Message, ShopError> {
        let (product, settled, for_someone_else) =
            self.resolve(transaction, shopper, &item.product).await?;
        let offers = Offers::of(transaction, [product.clone()]).await?;
        if let Some(key) = key {
            // The meaning counts, not the spelling: a retry may order or capitalise options anew.
            let mut options: Vec<String> =
                item.options.iter().map(|(n, v)| format!("{n}={v}").to_lowercase()).collect();
            options.sort_unstable();
            let request =
                format!("{} {:?} {options:?} {}", product.id(), item.variant, item.quantity);
            if is_repeat(transaction, shopper, &format!("add:{key}"), &request).await? {
                return Ok(message!("line_added_before"));
            }
        }
        let (id, variant) = variants::pick(&product, item, &settled, &offers)?;
        let item_label = shopwright_domain::label(&product.title, &variant.options);
        let Some(price) = variant.price else {
            return Err(
                Code::PriceOnRequest.because(message!("price_on_request", item = item_label))
            );
        };
        let held = cart.quantity_of(id);
        if held == 0 && cart.lines().len() >= MAX_CART_LINES {
            return Err(Code::LimitExceeded.because(message!("cart_full", limit = MAX_CART_LINES)));
        }
        let line = CartLine {
            number: 0,
            store: product.store.clone(),
            product: product.id(),
            variant: id,
            title: product.title.clone(),
            options: variant.options.clone(),
            quantity: held.saturating_add(item.quantity.get()),
            price_when_added: price,
            for_someone_else,
        };
        self.check_quantity(&line, held, offers.stock(&product, variant))?;
        let number = cart.put(line);
        Ok(message!("line_added", quantity = item.quantity, item = item_label, line = number))
    }

    /// The product, with what the search that found it settled: its options, and whom it is for.
    async fn resolve(
        &self,
        connection: &mut Connection,
        shopper: &Shopper,
        reference: &ProductRef,
    ) -> Result<(Product, Attributes, bool), ShopError> {
        let (number, search_id, id) = match reference {
            ProductRef::Id(id) => {
                let product = self.product_named(connection, id).await?;
                let shown = connection.latest_choices(&shopper.id).await?;
                let for_someone_else =
                    shown.iter().any(|Choice(id, _, is_so)| *is_so && *id == product.id());
                return Ok((product, Attributes::new(), for_someone_else));
            }
            ProductRef::Choice { number, search_id, id } => (*number, search_id, id),
        };
        let unknown = || Code::NotFound.because(message!("choice_unknown", choice = number));
        let made_at =
            search_id.as_deref().map(|id| time_of_search(id).ok_or_else(unknown)).transpose()?;
        let Choice(chosen, settled, for_someone_else) =
            connection.choice(&shopper.id, made_at, number).await?.ok_or_else(unknown)?;
        let product = self.on_sale(connection, [chosen]).await?.pop();
        let product = product.ok_or_else(|| unknown_product(&chosen.to_string()))?;
        if let Some(id) = id.as_deref().filter(|id| !names(id, &product.store, chosen)) {
            let conflict = message!("choice_conflict", choice = number, product = quoted(id));
            return Err(Code::InvalidArguments.because(conflict));
        }
        Ok((product, settled, for_someone_else))
    }

    async fn update(
        &self,
        edit: &mut CartEdit<'_>,
        reference: &LineRef,
        quantity: u32,
    ) -> Result<Message, ShopError> {
        let CartEdit { transaction, cart, .. } = edit;
        let Some(line) = find_line(cart, reference)?.cloned() else {
            let was_there =
                !matches!(reference, LineRef::Number(number) if !cart.has_issued(*number));
            return if quantity == 0 && was_there {
                Ok(message!("line_removed_before"))
            } else {
                Err(Code::NotFound.because(message!("line_unknown")))
            };
        };
        let (held, number, item) = (line.quantity, line.number, line.label());
        if quantity == 0 {
            cart.take(line.variant, held);
            return Ok(message!("line_removed", line = number, item = item));
        }
        let line = CartLine { quantity, ..line };
        // Asking for fewer is never refused.
        if quantity > held {
            let products = self.on_sale(transaction, [line.product]).await?;
            let stock =
                Offers::of(transaction, products).await?.for_line(&line).map(|offer| offer.stock);
            self.check_quantity(&line, held, stock.unwrap_or(Stock::Units(0)))?;
        }
        cart.put(line);
        Ok(message!("line_updated", line = number, quantity = quantity, item = item))
    }

    fn check_quantity(&self, line: &CartLine, held: u32, stock: Stock) -> Result<(), ShopError> {
        let limit = self.stores.get(&line.store).map_or(0, |it| it.store.max_quantity);
        let (stock, item) = (stock.covers(line.quantity), line.label());
        if stock < line.quantity.min(limit) {
            Err(Code::OutOfStock.because(message!(
                "quantity_over_stock",
                stock = stock,
                item = item,
                held = held
            )))
        } else if line.quantity > limit {
            Err(Code::LimitExceeded.because(message!(
                "quantity_over_limit",
                limit = limit,
                item = item,
                held = held
            )))
        } else {
            Ok(())
        }
    }

    async fn view(
        &self,
        connection: &mut Connection,
        cart: &Cart,
        done: Option<Message>,
    ) -> Result<CartView, ShopError> {
        let products = self
            .on_sale(connection, cart.lines().iter().map(|line| line.product).collect::<Vec<_>>())
            .await?;
        let offers = Offers::of(connection, products).await?;
        let (mut lines, mut totals, mut notices) =
            (Vec::new(), IndexMap::new(), Vec::from_iter(done));
        for line in cart.lines() {
            let mut view =
                LineView { line: line.clone(), price: None, in_stock: false, image: None };
            if let Some(offer) = offers.for_line(line) {
                let (sum, currency) = (offer.price.times(line.quantity)?, offer.price.currency());
                let total =
                    totals.entry((line.store.clone(), currency)).or_insert(Money::zero(currency));
                *total = total.plus(sum)?;
                view.image = offer.product.images.first().cloned();
                view.price = Some((offer.price, sum));
                view.in_stock = offer.stock.covers(line.quantity) == line.quantity;
            }
            notices.extend(offers.warnings(line));
            lines.push(view);
        }
        let totals = totals.into_iter().map(|((store, _), total)| (store, total)).collect();
        Ok(CartView { lines, totals, notices })
    }
}

/// A cart that is locked for a change.
struct CartEdit<'a> {
    shop: &'a Shop,
    shopper: &'a Shopper,
    transaction: Transaction,
    cart: Cart,
}

impl CartEdit<'_> {
    /// Saves the cart if `outcome` says what was done to it.
    async fn finish(mut self, outcome: Result<Message, ShopError>) -> Result<CartView, ShopError> {
        let saved = async {
            let view = self.shop.view(&mut self.transaction, &self.cart, Some(outcome?)).await?;
            self.transaction.save_cart(&self.shopper.id, Basket::Cart, &self.cart).await?;
            Ok(view)
        };
        let saved = saved.await;
        self.transaction.finish(saved).await
    }
}

/// Whether `key` was used for `request` before. If it is new, it now is.
pub(crate) async fn is_repeat(
    transaction: &mut Transaction,
    shopper: &Shopper,
    key: &str,
    request: &str,
) -> Result<bool, ShopError> {
    // PostgreSQL's text cannot hold every character that a caller can send.
    let key = key.escape_debug().to_string();
    match transaction.request_of_key(&shopper.id, &key).await? {
        Some(earlier) if earlier == request => Ok(true),
        Some(_) => Err(Code::IdempotencyConflict.because(message!("key_reused"))),
        None => Ok(transaction
            .use_key(&shopper.id, &key, request, Timestamp::now())
            .await
            .map(|()| false)?),
    }
}

fn names(reference: &str, store: &StoreId, product: ProductId) -> bool {
    reference.parse() == Ok(product) || ProductId::of(store, reference.trim()) == product
}

fn find_line<'a>(cart: &'a Cart, reference: &LineRef) -> Result<Option<&'a CartLine>, ShopError> {
    let is_named = |line: &&CartLine| match reference {
        LineRef::Number(number) => line.number == *number,
        LineRef::Key(key) => key.parse() == Ok(line.variant),
        LineRef::Product(id) => names(id, &line.store, line.product),
    };
    let lines: Vec<&CartLine> = cart.lines().iter().filter(is_named).collect();
    if lines.len() > 1 {
        let lines = list(lines.iter().map(|line| line.number));
        return Err(Code::InvalidArguments.because(message!("line_ambiguous", lines = lines)));
    }
    Ok(lines.first().copied())
}
