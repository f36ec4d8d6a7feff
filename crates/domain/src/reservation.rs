//! The stock rule: when the units that an order holds are back in the store's own count.
//!
//! Shoppers can buy a variant's count less its reservations. A reservation ends when its order is
//! cancelled, or when the count is known to include the order:
//!
//! - somebody said so, and the count was read afterwards; or
//! - the store has the order, and the count has fallen since the order was placed. A fall frees as
//!   many units as it fell, oldest order first; or
//! - the order has shipped, and the count has changed since.

use jiff::Timestamp;

use crate::{OrderNumber, ProductId, VariantId};

/// The units of one variant that one order holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reservation {
    /// The order.
    pub order: OrderNumber,
    /// The variant's product.
    pub product: ProductId,
    /// The variant, or the pool that it shares its count with.
    pub stock_id: VariantId,
    /// The units that are still held. At 0 the reservation has ended.
    pub units: u32,
    /// When it began.
    pub since: Timestamp,
    /// The store's count when it was last read.
    pub last_count: u32,
    /// How far the count has fallen since it began, less what other orders account for.
    pub unexplained_fall: u32,
    /// The store has the order, so a fall of the count may be this order.
    pub is_with_store: bool,
    /// When the order was reported as shipped.
    pub shipped_at: Option<Timestamp>,
    /// When the store said that its count includes the order.
    pub counted_at: Option<Timestamp>,
}

/// How far an order has got, as far as its reservations go.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ReservationStage {
    /// See [`Reservation::is_with_store`].
    pub is_with_store: bool,
    /// It has shipped.
    pub is_shipped: bool,
    /// The store's count includes it.
    pub is_counted: bool,
    /// It is paid.
    pub is_paid: bool,
}

impl Reservation {
    /// One that holds no unit yet, and begins `now`, while the store's count is `count`.
    pub fn empty(
        order: OrderNumber,
        product: ProductId,
        stock_id: VariantId,
        count: u32,
        now: Timestamp,
    ) -> Self {
        Self {
            order,
            product,
            stock_id,
            units: 0,
            since: now,
            last_count: count,
            unexplained_fall: 0,
            is_with_store: false,
            shipped_at: None,
            counted_at: None,
        }
    }

    /// Records that its order has come to `stage`.
    pub fn move_to(&mut self, stage: ReservationStage, now: Timestamp) {
        self.is_with_store = stage.is_with_store;
        self.shipped_at = stage.is_shipped.then(|| self.shipped_at.unwrap_or(now));
        self.counted_at = stage.is_counted.then(|| self.counted_at.unwrap_or(now));
    }
}

/// The open reservations of one variant, oldest first.
#[derive(Debug)]
pub struct ReservationQueue(Vec<Reservation>);

impl ReservationQueue {
    /// `reservations` are all those of one [`Reservation::stock_id`].
    pub fn new(mut reservations: Vec<Reservation>) -> Self {
        reservations.sort_by_key(|reservation| (reservation.since, reservation.order));
        Self(reservations)
    }

    /// Takes in the variant's `count`, from a reading that began at `read_at`.
    pub fn read_count(&mut self, count: u32, read_at: Timestamp) {
        let was_before = |time: Option<Timestamp>| time.is_some_and(|time| time <= read_at);
        let mut ending = Vec::new();
        for (row, reservation) in self.0.iter_mut().enumerate() {
            if reservation.since <= read_at {
                let fall = reservation.last_count.saturating_sub(count);
                // A fall that has been undone, as by a cancellation, cannot be this order.
                let rise = count.saturating_sub(reservation.last_count);
                reservation.unexplained_fall =
                    reservation.unexplained_fall.saturating_add(fall).saturating_sub(rise);
            }
            let has_changed = reservation.last_count != count;
            let is_shipped_and_changed =
                reservation.is_with_store && was_before(reservation.shipped_at) && has_changed;
            if was_before(reservation.counted_at) || is_shipped_and_changed {
                ending.push(row);
            }
            reservation.last_count = count;
        }
        // These are surely in the count, so the fall is theirs before it is any other order's.
        for row in ending {
            self.explain_fall_by(row);
            self.0[row].units = 0;
        }
        self.explain_falls();
    }

    /// Ends the reservation of a cancelled `order`. A fall that may have been its own will be undone,
    /// so it frees no other order.
    pub fn release(&mut self, order: OrderNumber) {
        if let Some(row) = self.0.iter().position(|it| it.order == order) {
            self.explain_fall_by(row);
            self.0[row].units = 0;
        }
    }

    /// Frees the units by which the count has fallen, among the orders that the store has.
    pub fn explain_falls(&mut self) {
        for row in 0..self.0.len() {
            if self.0[row].is_with_store {
                self.explain_fall_by(row);
            }
        }
    }

    /// The reservations, ended ones included.
    pub fn reservations(&self) -> &[Reservation] {
        &self.0
    }

    /// An older order has seen every fall that a newer one has. The earliest falls are used first,
    /// which leaves the most to the newer orders.
    fn explain_fall_by(&mut self, row: usize) {
        let freed = self.0[row].units.min(self.0[row].unexplained_fall);
        if freed == 0 {
            return;
        }
        self.0[row].units -= freed;
        let (own_and_older, newer) = self.0.split_at_mut(row + 1);
        for reservation in own_and_older.iter_mut() {
            reservation.unexplained_fall = reservation.unexplained_fall.saturating_sub(freed);
        }
        let left = own_and_older[row].unexplained_fall;
        for reservation in newer {
            reservation.unexplained_fall = reservation.unexplained_fall.min(left);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The units that each order still holds after `story`, in a store that starts with 10.
    fn held(story: &str) -> Vec<u32> {
        let (mut all, mut count) = (Vec::<Reservation>::new(), 10);
        for (step, second) in story.split(", ").zip(1..) {
            let now = Timestamp::from_second(second).unwrap();
            let (verb, number) = step.split_once(' ').unwrap();
            let number: u32 = number.parse().unwrap();
            let stage = ReservationStage {
                is_with_store: verb != "counted",
                is_shipped: verb == "ship",
                is_counted: verb == "counted",
                is_paid: false,
            };
            match verb {
                "buy" => all.push(Reservation {
                    units: number,
                    ..Reservation::empty(
                        OrderNumber(second),
                        ProductId(1),
                        VariantId(1),
                        count,
                        now,
                    )
                }),
                "read" => count = number,
                _ => all[number as usize - 1].move_to(stage, now),
            }
            let mut queue = ReservationQueue::new(all);
            match verb {
                "read" => queue.read_count(count, now),
                _ => queue.explain_falls(),
            }
            all = queue.reservations().to_vec();
        }
        all.iter().map(|reservation| reservation.units).collect()
    }

    #[test]
    fn a_reservation_ends_only_by_the_rule() {
        for (story, expected) in [
            ("buy 3, read 7", &[3][..]),
            ("buy 3, read 7, mark 1", &[0]),
            ("buy 3, mark 1, read 10", &[3]),
            ("buy 3, mark 1, read 9", &[2]),
            ("buy 3, mark 1, read 12", &[3]),
            ("buy 3, ship 1, read 10", &[3]),
            ("buy 3, ship 1, read 12", &[0]),
            ("buy 3, read 12, ship 1, read 12", &[3]),
            ("buy 3, counted 1", &[3]),
            ("buy 3, counted 1, read 10", &[0]),
            ("buy 2, buy 2, mark 1, mark 2, read 7", &[0, 1]),
            ("buy 2, buy 2, read 8, mark 2, mark 1", &[2, 0]),
            ("buy 2, read 8, buy 2, mark 2", &[2, 2]),
            ("buy 1, read 9, buy 1, read 8, mark 1, mark 2", &[0, 0]),
            ("buy 2, buy 2, mark 1, ship 2, read 8", &[2, 0]),
            ("buy 2, buy 2, mark 1, counted 2, read 8", &[2, 0]),
        ] {
            assert_eq!(held(story), expected, "{story}");
        }
    }
}
