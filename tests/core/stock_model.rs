//! Random days of a store that has only a feed. The model knows what is really on the shelf, and
//! nothing of how reservations are kept.

use std::collections::VecDeque;

use futures_util::{StreamExt, stream};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use shopwright_domain::*;
use shopwright_storage::Location;

use crate::world::*;

const SEEDS: u64 = 40;
const DAYS: usize = 60;
const DAYS_BETWEEN_STOCKTAKES: usize = 20;
const PRODUCTS: [&str; 2] = ["mug", "jug"];

/// When a store takes an order's units off its count.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Habit {
    OnEntry,
    OnShipment,
}

#[derive(Debug, Default)]
struct Shelf {
    /// Every unit that the store has ever had.
    supplied: u32,
    /// What Shopwright has sold, and nobody has cancelled.
    sold: u32,
    /// What the store's own books say.
    count: u32,
    /// What they said in the last row that Shopwright read.
    count_read: u32,
    /// Orders, with their units. The store works through them in turn.
    not_entered: VecDeque<(OrderNumber, u32)>,
    not_shipped: VecDeque<(OrderNumber, u32)>,
}

impl Shelf {
    fn restock(&mut self, units: u32) {
        self.supplied += units;
        self.count += units;
    }

    /// A store that has sold the units itself meanwhile gets more.
    fn take(&mut self, units: u32) {
        self.restock(units.saturating_sub(self.count));
        self.count -= units;
    }
}

struct Simulation {
    world: World,
    random: StdRng,
    habit: Habit,
    sells_elsewhere: bool,
    shelves: [Shelf; 2],
    /// Counts that were written out, and have not been read yet.
    late_export: Option<[u32; 2]>,
    story: Vec<String>,
    orders: usize,
}

impl Simulation {
    async fn step(&mut self) {
        self.world.wait_minutes(self.random.random_range(1..600));
        let product = self.random.random_range(0..PRODUCTS.len());
        let units = self.random.random_range(1..=3);
        match self.random.random_range(0..100) {
            0..24 => self.order(product, units).await,
            24..40 => self.enter(product).await,
            40..54 => self.ship(product).await,
            54..60 => self.cancel(product).await,
            60..66 if self.sells_elsewhere => {
                self.story.push(format!("the store sells up to {units} of {product}"));
                self.shelves[product].count = self.shelves[product].count.saturating_sub(units);
            }
            60..75 => {
                self.story.push(format!("restock {units} of {product}"));
                self.shelves[product].restock(units);
            }
            75..80 => {
                self.story.push("an export is written".into());
                self.late_export = Some(self.counts());
            }
            80..85 => self.read_nothing_new(product).await,
            _ => {
                let counts = self.late_export.take().unwrap_or(self.counts());
                self.read(counts).await;
            }
        }
    }

    fn counts(&self) -> [u32; 2] {
        self.shelves.each_ref().map(|shelf| shelf.count)
    }

    async fn order(&mut self, product: usize, units: u32) {
        let on_offer = self.world.on_offer(PRODUCTS[product]).await;
        let shelf = &mut self.shelves[product];
        self.story.push(format!("order {units} of {product}, with {on_offer} on offer"));
        assert!(shelf.sold + on_offer <= shelf.supplied, "{shelf:?} after {:#?}", self.story);
        let placed = self.world.buy(PRODUCTS[product], units).await;
        assert_eq!(placed.is_some(), units <= on_offer, "{:#?}", self.story);
        if let Some(number) = placed {
            shelf.sold += units;
            shelf.not_entered.push_back((number, units));
            self.orders += 1;
        }
    }

    async fn enter(&mut self, product: usize) {
        let shelf = &mut self.shelves[product];
        let Some((number, units)) = shelf.not_entered.pop_front() else { return };
        self.story.push(format!("enter {units} of {product}"));
        if self.habit == Habit::OnEntry {
            shelf.take(units);
        }
        shelf.not_shipped.push_back((number, units));
        self.world.mark(number, OrderStatus::Processing).await;
    }

    /// The rule takes any change after a shipment to include it, so an older export is read first.
    async fn ship(&mut self, product: usize) {
        let Some((number, units)) = self.shelves[product].not_shipped.pop_front() else { return };
        if let Some(counts) = self.late_export.take() {
            self.read(counts).await;
        }
        self.story.push(format!("ship {units} of {product}"));
        if self.habit == Habit::OnShipment {
            self.shelves[product].take(units);
        }
        self.world.mark(number, OrderStatus::Shipped).await;
    }

    async fn cancel(&mut self, product: usize) {
        let shelf = &mut self.shelves[product];
        let is_entered = self.random.random_bool(0.5);
        let orders = if is_entered { &mut shelf.not_shipped } else { &mut shelf.not_entered };
        let Some((number, units)) = orders.remove(self.random.random_range(0..2)) else { return };
        self.story.push(format!("cancel {units} of {product}, entered: {is_entered}"));
        shelf.sold -= units;
        if is_entered && self.habit == Habit::OnEntry {
            shelf.count += units;
        }
        self.world.mark(number, OrderStatus::Cancelled).await;
    }

    async fn read(&mut self, counts: [u32; 2]) {
        self.story.push(format!("read {counts:?}"));
        self.world.wait_minutes(1);
        let rows = PRODUCTS.iter().zip(counts).map(|(id, count)| row(id, 500, count));
        self.world.sync(rows.collect()).await.unwrap();
        for (shelf, count) in self.shelves.iter_mut().zip(counts) {
            shelf.count_read = count;
        }
    }

    /// The row of `product` is repeated, has only a new price, or cannot be read.
    async fn read_nothing_new(&mut self, product: usize) {
        let (id, other) = (PRODUCTS[product], 1 - product);
        let own = match self.random.random_range(0..3) {
            0 => {
                let source_id = Some(id.to_owned());
                Ok(CatalogEntry::Problem(RowProblem {
                    location: "line 2".into(),
                    source_id,
                    cause: "no price".into(),
                }))
            }
            rise => row(id, 499 + rise, self.shelves[product].count_read),
        };
        self.story.push(format!("read nothing new of {product}"));
        let before = self.world.on_offer(id).await;
        let rows = vec![own, row(PRODUCTS[other], 500, self.shelves[other].count_read)];
        self.world.sync(rows).await.unwrap();
        assert_eq!(self.world.on_offer(id).await, before, "{:#?}", self.story);
    }

    /// Every order ships, and the feed then shows a count that has moved.
    async fn catch_up(&mut self) {
        for product in 0..PRODUCTS.len() {
            while self.shelves[product].not_entered.len() + self.shelves[product].not_shipped.len()
                > 0
            {
                self.enter(product).await;
                self.ship(product).await;
            }
        }
        self.late_export = None;
        for shelf in self.shelves.iter_mut().filter(|shelf| shelf.count == shelf.count_read) {
            shelf.restock(1);
        }
        self.read(self.counts()).await;
        for (id, shelf) in PRODUCTS.iter().zip(&self.shelves) {
            assert_eq!(self.world.on_offer(id).await, shelf.count, "{:#?}", self.story);
        }
        self.story = vec![format!("{:?}, {:?}", self.habit, self.shelves)];
    }
}

/// Returns how many orders were placed.
async fn play(seed: u64) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let catalog = PRODUCTS.map(|id| row(id, 500, 4));
    let mut simulation = Simulation {
        world: World::new(&Location::Sqlite(folder.path().join("test.db")), catalog.into()).await,
        random: StdRng::seed_from_u64(seed),
        habit: if seed.is_multiple_of(2) { Habit::OnEntry } else { Habit::OnShipment },
        sells_elsewhere: seed % 4 > 1,
        shelves: [(); 2].map(|()| Shelf {
            supplied: 4,
            count: 4,
            count_read: 4,
            ..Shelf::default()
        }),
        late_export: None,
        story: vec![format!("seed {seed}")],
        orders: 0,
    };
    let start = simulation.world.storage.now();
    for day in (1..=DAYS).filter(|day| day.is_multiple_of(DAYS_BETWEEN_STOCKTAKES)) {
        while simulation.world.storage.now().duration_since(start).as_hours() < 24 * day as i64 {
            simulation.step().await;
        }
        simulation.catch_up().await;
    }
    simulation.orders
}

#[tokio::test(flavor = "multi_thread")]
async fn no_unit_is_sold_twice_and_none_stays_hidden() {
    let orders: Vec<usize> = stream::iter(0..SEEDS).map(play).buffer_unordered(4).collect().await;
    assert!(orders.iter().sum::<usize>() > 1_000, "{orders:?}");
}
