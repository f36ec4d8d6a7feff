//! The library calls that a service of its own makes most.

use std::num::NonZeroU32;

use shopwright_domain::{Currency, Money, Product, StoreId};
use shopwright_search::{Index, Request};
use shopwright_shopping::{Arrival, Item, Personal, ProductRef};

use super::Timings;
use crate::{
    generated::{Generated, title},
    library,
    timing::median,
};

const RUNS: usize = 21;

pub(super) async fn time(store: &Generated, scale: usize) -> anyhow::Result<Timings> {
    let id = "shop".parse::<StoreId>()?;
    let price = Money::from_minor(999, Currency::USD)?;
    let product = |n: usize| Product::new(id.clone(), n.to_string(), title(n), price);
    let products = Vec::from_iter((0..5_000 * scale).map(product));
    let index = Index::from_products(&products)?;
    let request = Request::new("oak table");
    let shop = library::open(&store.flags(), None).await?;
    let shopper = shop.guest(None, None, Arrival::StartGuest).await?;
    let search = async |_| Ok(shop.search(&shopper, &request, Personal::WithPreferences).await?);
    let add = async |run| {
        let product = ProductRef::Id(format!("p{run}"));
        let item = Item { product, variant: None, options: Vec::new(), quantity: NonZeroU32::MIN };
        Ok(shop.add_to_cart(&shopper, &item, None).await?)
    };
    let timings = [
        ("Index::from_products", median(3, async |_| Ok(Index::from_products(&products)?)).await?),
        ("Index::search", median(RUNS, async |_| Ok(index.search(&request)?)).await?),
        ("Shop::search", median(RUNS, search).await?),
        ("Shop::add_to_cart", median(5 * scale, add).await?),
        ("Shop::cart", median(RUNS, async |_| Ok(shop.cart(&shopper).await?)).await?),
    ];
    Ok(timings.map(|(call, ms)| (format!("`{call}`"), ms)).into())
}
