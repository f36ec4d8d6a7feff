//! Checkouts and syncs, as a service that embeds the crates makes them.

use shopwright_domain::{ports::SourceError, *};
use shopwright_search::Request;
use shopwright_shopping::*;
use shopwright_storage::Location;

use crate::world::*;

fn preview(outcome: Result<CheckoutOutcome, ShopError>) -> Preview {
    match outcome {
        Ok(CheckoutOutcome::Preview(preview)) => preview,
        other => panic!("{other:?}"),
    }
}

/// The ids and the cents of everything that search lists.
async fn listed(world: &World) -> Vec<(String, i64)> {
    world.shop.refresh().await.unwrap();
    let request = Request { limit: 2_000, ..Request::new("") };
    let found =
        world.shop.search(&world.shopper, &request, Personal::WithPreferences).await.unwrap();
    let mut listed = Vec::from_iter(
        found.results.hits.into_iter().map(|hit| (hit.source_id, hit.price.unwrap().minor())),
    );
    listed.sort();
    listed
}

pub async fn a_checkout_is_created_updated_quoted_and_completed(location: &Location) {
    let world = World::new(location, vec![row("mug", 1_000, 5), row("lamp", 4_000, 5)]).await;
    let World { shop, shopper, .. } = &world;
    let mugs = shop.create_checkout(shopper, &goods("mug", 2)).await.unwrap().id;
    let lamps = shop.create_checkout(shopper, &goods("lamp", 1)).await.unwrap().id;
    assert!(matches!(
        shop.quote_checkout(shopper, &mugs).await,
        Ok(CheckoutOutcome::NeedsDetails(_))
    ));

    for id in [&mugs, &lamps] {
        shop.update_checkout(shopper, id, None, &form()).await.unwrap();
    }
    let of_mugs = preview(shop.quote_checkout(shopper, &mugs).await);
    let of_lamps = preview(shop.quote_checkout(shopper, &lamps).await);
    shop.update_checkout(shopper, &lamps, Some(&goods("lamp", 3)), &CheckoutForm::default())
        .await
        .unwrap();

    for is_second in [false, true] {
        let outcome = shop.complete_checkout(shopper, &yes_to(&of_mugs)).await.unwrap();
        let CheckoutOutcome::Placed { orders, is_repeat } = outcome else { panic!("{outcome:?}") };
        assert_eq!((orders[0].record.total.minor(), is_repeat), (2_000, is_second));
    }
    assert!(shop.update_checkout(shopper, &mugs, None, &form()).await.is_err());
    let outcome = shop.complete_checkout(shopper, &yes_to(&of_lamps)).await.unwrap();
    assert!(matches!(outcome, CheckoutOutcome::Changed { .. }), "{outcome:?}");
    assert_eq!([world.on_offer("mug").await, world.on_offer("lamp").await], [3, 5]);
}

pub async fn a_quote_expires_by_the_given_clock(location: &Location) {
    let world = World::new(location, vec![row("mug", 1_000, 5)]).await;
    for (minutes, is_placed) in [(16, false), (14, true)] {
        let quoted =
            preview(world.shop.checkout(&world.shopper, &goods("mug", 1), &form(), None).await);
        world.wait_minutes(minutes);
        let outcome = world.shop.complete_checkout(&world.shopper, &yes_to(&quoted)).await.unwrap();
        assert_eq!(matches!(outcome, CheckoutOutcome::Placed { .. }), is_placed, "{outcome:?}");
    }
}

pub async fn a_sync_that_fails_midway_changes_nothing(location: &Location) {
    let catalog = |cents| Vec::from_iter((0..1_500).map(|id| row(&format!("p{id}"), cents, 1)));
    let world = World::new(location, catalog(100)).await;
    let mut broken = catalog(200);
    broken.push(Err(SourceError("the connection was reset".into())));
    assert!(world.sync(broken).await.is_err());
    assert!(listed(&world).await.iter().all(|(_, cents)| *cents == 100));
    assert!(!world.product("p0").await.unwrap().staleness.is_empty());

    assert_eq!(world.sync(catalog(200)).await.unwrap().changed, 1_500);
    assert!(listed(&world).await.iter().all(|(_, cents)| *cents == 200));
}

pub async fn a_pass_of_changes_keeps_the_rest(location: &Location) {
    let catalog = ["bowl", "cup", "jug", "mug"].map(|id| row(id, 100, 1));
    let world = World::new(location, catalog.into()).await;
    let withdrawn = Ok(CatalogEntry::Withdrawn("jug".into()));
    let report = world
        .sync_changes(vec![row("cup", 100, 1), row("mug", 250, 1), row("pan", 900, 1), withdrawn])
        .await;
    assert_eq!((report.changed, report.hidden), (2, 1));
    let expected = [("bowl", 100), ("cup", 100), ("mug", 250), ("pan", 900)];
    assert_eq!(listed(&world).await, expected.map(|(id, cents)| (id.to_owned(), cents)));
    assert_eq!(world.storage.connect().await.unwrap().product_count(&store()).await.unwrap(), 4);
}

pub async fn hidden_products_are_deleted_after_a_week(location: &Location) {
    let world = World::new(location, vec![row("mug", 100, 1), row("jug", 100, 1)]).await;
    world.sync(vec![row("mug", 100, 1)]).await.unwrap();
    let mut db = world.storage.connect().await.unwrap();
    let hiding = [db.last_change().await.unwrap().unwrap()];
    world.sync(vec![row("mug", 200, 1)]).await.unwrap();
    for (days, rows) in [(6, 1), (2, 0)] {
        world.wait_minutes(days * 24 * 60);
        world.shop.search_copy().prune().await.unwrap();
        assert_eq!(db.products_changed_by(&hiding).await.unwrap().len(), rows);
    }
    assert_eq!(listed(&world).await, [("mug".to_owned(), 200)]);
}
