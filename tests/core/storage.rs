//! One suite for both databases.

use std::collections::HashMap;

use futures_util::future::join_all;
use jiff::Timestamp;
use shopwright_domain::*;
use shopwright_orders::OrderError;
use shopwright_storage::*;

async fn open(location: &Location, tenant: &str) -> Storage {
    Database::open(location).await.unwrap().tenant(&tenant.parse().unwrap()).await.unwrap()
}

fn store() -> StoreId {
    "shop".parse().unwrap()
}

fn product(id: &str) -> Product {
    Product::new(store(), id, "Чашка 'mug' 100%", Money::from_minor(450, Currency::EUR).unwrap())
}

fn time(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

async fn draft(storage: &Storage, changed: &[Product], gone: &[ProductId]) -> CatalogVersion {
    let changed =
        changed.iter().filter_map(|product| ChangedProduct::new(product, None).unwrap()).collect();
    let version =
        storage.connect().await.unwrap().next_version(&store(), storage.now()).await.unwrap();
    storage.open_draft(&version).await.unwrap();
    storage.add_to_draft(&version, changed, gone).await.unwrap();
    version
}

async fn publish(storage: &Storage, version: &CatalogVersion) -> Result<(), StorageError> {
    storage.transaction(async |it| it.publish_draft(version, 0).await).await
}

async fn change(storage: &Storage, changed: &[Product], gone: &[ProductId]) {
    publish(storage, &draft(storage, changed, gone).await).await.unwrap();
}

async fn shopper(storage: &Storage, id: &str) -> ShopperId {
    let id = id.parse().unwrap();
    storage.touch_shopper(&id, true, time(1)).await.unwrap();
    id
}

const VARIANT: VariantId = VariantId(7);
const STOCK: u32 = 10;

fn quote(id: &str, shopper: &ShopperId) -> Quote {
    let (store, product) = (Store::new(store(), Currency::EUR), product("mug"));
    let line = QuoteLine {
        product: product.id(),
        variant: VARIANT,
        stock_id: VARIANT,
        product_source_id: "mug".into(),
        variant_source_id: "mug".into(),
        sku: None,
        title: product.title,
        options: Attributes::new(),
        quantity: 2,
        for_someone_else: false,
        price: product.variants[0].price.unwrap(),
        adjustments: Vec::new(),
    };
    let totals = OrderTotals {
        total: line.price.times(2).unwrap(),
        store: store.id,
        lines: vec![line],
        delivery: store.delivery[0].clone(),
        payment: store.payment[0].clone(),
        delivery_cost: None,
        delivery_adjustments: Vec::new(),
        discount: None,
        tax: None,
    };
    let details = CheckoutDetails {
        name: "Ann Lee".parse().ok(),
        email: "ann@example.com".parse().ok(),
        ..Default::default()
    };
    let terms = QuoteTerms {
        recipient: details.for_pickup().unwrap(),
        gift: false,
        note: None,
        stores: vec![totals.try_into().unwrap()],
    };
    Quote {
        id: id.into(),
        shopper: shopper.clone(),
        checkout: "c".into(),
        terms,
        expires_at: time(9),
    }
}

async fn place_in(
    book: &mut shopwright_orders::OrderBook<'_>,
    quote: &Quote,
) -> Result<Vec<PlacedOrder>, OrderError> {
    let counts = HashMap::from([(VARIANT, Stock::Units(STOCK))]);
    book.place(quote, ConfirmedBy::Model, &counts, Holder::default()).await
}

async fn place(storage: &Storage, quote: &Quote) -> Result<Vec<PlacedOrder>, OrderError> {
    shopwright_orders::change(storage, async |book| place_in(book, quote).await).await
}

fn choice(id: i64) -> Choice {
    Choice { product: ProductId(id), options: Attributes::new(), for_someone_else: false }
}

pub async fn several_processes_may_migrate_at_once(location: &Location) {
    let start = |_| {
        let location = location.clone();
        tokio::spawn(async move { open(&location, "a").await.secret().to_vec() })
    };
    let secrets: Vec<_> =
        join_all((0..4).map(start)).await.into_iter().map(Result::unwrap).collect();
    assert!(secrets.iter().all(|secret| secret.len() == 32 && *secret == secrets[0]));
}

pub async fn a_hidden_product_comes_back(location: &Location) {
    let storage = open(location, "a").await;
    let products: Vec<Product> = (0..1_200).map(|number| product(&number.to_string())).collect();
    let first = products[0].id();
    let mut db = storage.connect().await.unwrap();
    let mut sequence = 0;
    for (changed, gone, on_sale) in
        [(&products[..], None, 1_200), (&[], Some(first), 1_199), (&products[..1], None, 1_200)]
    {
        change(&storage, changed, gone.as_slice()).await;
        let page = db.products_after(&store(), None, 700).await.unwrap();
        let rest = db.products_after(&store(), Some(page[699].id()), 700).await.unwrap();
        assert_eq!(
            (page.len() + rest.len(), db.product_digests(&store()).await.unwrap().len()),
            (on_sale, on_sale)
        );
        assert_eq!(
            db.products(&[first]).await.unwrap().get(&first),
            gone.is_none().then_some(&products[0])
        );
        sequence += 1;
        assert_eq!(db.last_change().await.unwrap().unwrap().sequence, sequence);
    }
}

pub async fn tenants_share_nothing(location: &Location) {
    let (ours, theirs) = (open(location, "a").await, open(location, "b").await);
    let ann = shopper(&ours, "ann").await;
    change(&ours, &[product("mug")], &[]).await;
    ours.transaction(async |it| it.save_vectors("m", &[(1, vec![1])]).await).await.unwrap();
    let number = place(&ours, &quote("q", &ann)).await.unwrap()[0].order.number;

    let mut db = theirs.connect().await.unwrap();
    assert_ne!(ours.secret(), theirs.secret());
    assert!(db.sync_states().await.unwrap().is_empty());
    assert!(db.products(&[product("mug").id()]).await.unwrap().is_empty());
    assert!(db.vectors("m", &[1]).await.unwrap().is_empty());
    assert_eq!(db.shopper_seen_at(&ann).await.unwrap(), None);
    assert!(db.orders_of_quote(&ann, "q").await.unwrap().is_empty());
    assert!(db.all_reserved().await.unwrap().is_empty());
    assert!(db.audit_log(&store(), &number.to_string()).await.unwrap().is_empty());
    assert_eq!(place(&theirs, &quote("q", &ann)).await.unwrap()[0].order.number, number);
}

pub async fn vectors_are_kept_per_model(location: &Location) {
    let storage = open(location, "a").await;
    for made in [vec![(-1, vec![0, 255]), (2, vec![2])], vec![(-1, vec![9])]] {
        storage.transaction(async |it| it.save_vectors("m", &made).await).await.unwrap();
    }
    let mut db = storage.connect().await.unwrap();
    assert_eq!(db.vectors("m", &[-1, 3]).await.unwrap(), [(-1, vec![0, 255])]);
    assert!(db.vectors("other", &[-1, 2]).await.unwrap().is_empty());
}

pub async fn choices_resolve_across_pages_of_one_search(location: &Location) {
    let storage = open(location, "a").await;
    let (ann, bob) = (shopper(&storage, "ann").await, shopper(&storage, "bob").await);

    for (second, query_digest, first_choice, ids) in
        [(1, 10, 1, [11, 12]), (2, 20, 1, [21, 22]), (3, 10, 3, [13, 14])]
    {
        let page = ResultPage {
            made_at: time(second),
            query_digest,
            first_choice,
            choices: ids.map(choice).into(),
        };
        assert!(
            !storage.save_page(&ann, 1, &page).await.unwrap(),
            "the profile is at another revision"
        );
        assert!(storage.save_page(&ann, 0, &page).await.unwrap());
    }
    let mut db = storage.connect().await.unwrap();
    for (page, number, id) in [
        (None, 4, Some(14)),
        (None, 2, Some(12)),
        (Some(2), 2, Some(22)),
        (Some(2), 3, None),
        (Some(1), 3, Some(13)),
        (Some(4), 1, None),
    ] {
        assert_eq!(db.choice(&ann, page.map(time), number).await.unwrap(), id.map(choice));
        assert_eq!(db.choice(&bob, page.map(time), number).await.unwrap(), None);
    }
}

pub async fn an_order_commits_with_its_reservation_job_and_audit_entry(location: &Location) {
    let storage = open(location, "a").await;
    let (ann, bob) = (shopper(&storage, "ann").await, shopper(&storage, "bob").await);
    let placed = place(&storage, &quote("q", &ann)).await.unwrap();
    assert!(place(&storage, &quote("q", &ann)).await.is_err(), "a quote yields its orders once");

    let mut db = open(location, "a").await.connect().await.unwrap();
    assert_eq!(db.orders_of_quote(&ann, "q").await.unwrap(), placed);
    assert_eq!(
        (placed[0].export, placed[0].order.recipient.name.reveal()),
        (ExportState::Pending, "Ann Lee")
    );
    assert!(db.orders_of_quote(&bob, "q").await.unwrap().is_empty());
    assert_eq!(db.reserved(&[product("mug").id()], StockCount::Stored).await.unwrap()[&VARIANT], 2);
    assert_eq!(db.due_jobs(&store(), JobKind::Export, storage.now(), 9).await.unwrap().len(), 1);
    let audit = db.audit_log(&store(), "ORD-001").await.unwrap();
    assert_eq!((audit.len(), audit[0].action.as_str()), (1, "order_placed"));
    assert_eq!(audit[0].reason.as_deref(), Some("confirmed by: model"));
}

pub async fn a_failed_or_dropped_transaction_leaves_nothing_and_holds_no_lock(location: &Location) {
    let storage = open(location, "a").await;
    let ann = shopper(&storage, "ann").await;
    let failing = shopwright_orders::change(&storage, async |book| {
        place_in(book, &quote("q", &ann)).await?;
        Err::<(), OrderError>(StorageError::Busy.into())
    });
    assert!(failing.await.is_err());
    let (placed, is_placed) = tokio::sync::oneshot::channel();
    let hanging = shopwright_orders::change(&storage, async |book| {
        placed.send(place_in(book, &quote("q", &ann)).await?).unwrap();
        std::future::pending::<Result<(), OrderError>>().await
    });
    tokio::select! {
        outcome = hanging => panic!("{outcome:?}"),
        orders = is_placed => assert_eq!(orders.unwrap().len(), 1),
    }

    let other_process = open(location, "a").await;
    assert!(other_process.connect().await.unwrap().all_reserved().await.unwrap().is_empty());
    assert_eq!(
        place(&other_process, &quote("q", &ann)).await.unwrap()[0].order.number,
        OrderNumber(1)
    );
}

pub async fn locked_stock_is_never_oversold(location: &Location) {
    let processes = [open(location, "a").await, open(location, "a").await];
    let ann = shopper(&processes[0], "ann").await;
    let buyers = (0..12).map(|number| {
        let (storage, quote) = (processes[number % 2].clone(), quote(&format!("q{number}"), &ann));
        async move { place(&storage, &quote).await }
    });
    let outcomes = join_all(buyers).await;
    assert_eq!(outcomes.iter().filter(|it| matches!(it, Err(OrderError::Refused(_)))).count(), 7);
    assert_eq!(
        processes[0].connect().await.unwrap().all_reserved().await.unwrap()[&VARIANT],
        STOCK
    );
}

/// A shopper with a profile, a checkout, a quote, a search, a key and an order, all as of `second`.
async fn busy_shopper(storage: &Storage, id: &str, guest: bool, second: i64) -> ShopperId {
    let id: ShopperId = id.parse().unwrap();
    storage.touch_shopper(&id, guest, time(second)).await.unwrap();
    let choices = vec![choice(1)];
    storage
        .save_page(
            &id,
            0,
            &ResultPage { made_at: time(second), query_digest: 1, first_choice: 1, choices },
        )
        .await
        .unwrap();
    let quote = Quote { expires_at: time(second), ..quote(id.as_str(), &id) };
    place(storage, &quote).await.unwrap();
    let checkout = Checkout::new(quote.checkout.clone(), CheckoutSource::Direct, Vec::new());
    storage
        .transaction(async |transaction| {
            transaction.save_checkout(&id, &checkout, time(second)).await?;
            transaction.save_profile(&id, &serde_json::json!({ "size": 42 })).await?;
            transaction.save_quote(&quote).await?;
            transaction.use_key(&id, "key", "request", time(second)).await
        })
        .await
        .unwrap();
    id
}

/// Whether the shopper has their checkout, quote, search, key and order.
async fn kept(storage: &Storage, id: &ShopperId) -> [bool; 5] {
    let mut db = storage.connect().await.unwrap();
    [
        db.checkout(id, "c").await.unwrap().is_some(),
        db.quote(id, id.as_str()).await.unwrap().is_some(),
        db.choice(id, None, 1).await.unwrap().is_some(),
        db.request_of_key(id, "key").await.unwrap().is_some(),
        db.orders(id, None, 10, 0).await.unwrap().1 == 1,
    ]
}

pub async fn erasing_a_shopper_keeps_the_books_and_everyone_else(location: &Location) {
    let storage = open(location, "a").await;
    let (ann, bob) = (
        busy_shopper(&storage, "ann", true, 1).await,
        busy_shopper(&storage, "bob", true, 1).await,
    );
    assert_eq!(
        storage.connect().await.unwrap().profile(&ann).await.unwrap(),
        (serde_json::json!({ "size": 42 }), 1)
    );
    assert_eq!(storage.transaction(async |it| it.erase_activity(&ann).await).await.unwrap(), 1);
    assert_eq!((kept(&storage, &ann).await, kept(&storage, &bob).await), ([false; 5], [true; 5]));
    assert_eq!(storage.connect().await.unwrap().orders_since(&store(), time(0)).await.unwrap(), 2);
}

pub async fn pruning_takes_what_is_old_and_no_signed_in_shopper(location: &Location) {
    let storage = open(location, "a").await;
    let idle = busy_shopper(&storage, "idle", true, 1).await;
    let known = busy_shopper(&storage, "known", false, 1).await;
    let recent = busy_shopper(&storage, "recent", true, 3).await;
    let cutoffs = Cutoffs { misses: time(0), quotes: time(2), searches: time(2), guests: time(2) };
    storage.transaction(async |it| it.prune(cutoffs).await).await.unwrap();
    assert_eq!(kept(&storage, &idle).await, [false; 5]);
    assert_eq!(kept(&storage, &known).await, [true, false, false, false, true]);
    assert_eq!(kept(&storage, &recent).await, [true; 5]);
    let mut db = storage.connect().await.unwrap();
    assert_eq!(
        (
            db.shopper_seen_at(&idle).await.unwrap(),
            db.orders_since(&store(), time(0)).await.unwrap()
        ),
        (None, 3)
    );
}

pub async fn a_sieve_follows_the_stored_products(location: &Location) {
    let (storage, other) = (open(location, "a").await, open(location, "b").await);
    let (mut cup, mut bowl) = (product("cup"), product("bowl"));
    (bowl.title, bowl.variants[0].sku) = ("Tazón".into(), Some("BW-7".into()));
    (cup.variants[0].stock, bowl.variants[0].stock) = (Stock::Units(9), Stock::Units(2));
    change(&storage, &[cup.clone(), bowl.clone(), product("untracked")], &[]).await;
    let passing = async |storage: &Storage, sieve: Sieve| {
        storage.connect().await.unwrap().sieved_products(&store(), &sieve).await.unwrap()
    };
    let starting = |start: &str| Sieve::AnyWordStarting(vec![start.into()]);
    for sieve in [Sieve::StockUpTo(2), starting("tazo"), starting("bw"), starting("7")] {
        assert_eq!(passing(&storage, sieve.clone()).await, [bowl.id()], "{sieve:?}");
        assert_eq!(passing(&other, sieve).await, []);
    }
    assert_eq!(passing(&storage, starting("чаш")).await.len(), 2);
    assert_eq!(passing(&storage, starting("azon")).await, []);
    assert_eq!(passing(&storage, Sieve::AnyWordStarting(Vec::new())).await.len(), 3);

    cup.variants[0].stock = Stock::Units(0);
    change(&storage, &[cup.clone()], &[]).await;
    assert_eq!(passing(&storage, Sieve::StockUpTo(1)).await, [cup.id()]);
}

pub async fn a_draft_is_not_on_sale_before_it_is_published(location: &Location) {
    let storage = open(location, "a").await;
    let (mug, jug) = (product("mug"), product("jug"));
    change(&storage, std::slice::from_ref(&mug), &[]).await;
    let on_sale = async || {
        let products =
            storage.connect().await.unwrap().products(&[mug.id(), jug.id()]).await.unwrap();
        Vec::from_iter(products.into_values())
    };

    let abandoned = draft(&storage, std::slice::from_ref(&jug), &[mug.id()]).await;
    assert_eq!(on_sale().await, std::slice::from_ref(&mug));

    let renamed = Product { title: "Beaker".into(), ..mug.clone() };
    change(&storage, std::slice::from_ref(&renamed), &[]).await;
    assert!(matches!(publish(&storage, &abandoned).await, Err(StorageError::TakenOver)));
    assert_eq!(on_sale().await, [renamed]);
}
