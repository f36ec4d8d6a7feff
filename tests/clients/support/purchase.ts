import assert from "node:assert/strict";
import type { Call } from "./clients.ts";

interface Search {
  products: { choice: number; productId: string }[];
}

interface Line {
  productId: string;
  options: Record<string, string>;
  quantity: number;
}

interface StoreOrder {
  store: string;
  lines: Line[];
  total: number;
  currency: string;
}

interface Checkout {
  status: string;
  quoteId: string | null;
  stores: StoreOrder[];
  orders: StoreOrder[];
}

const DETAILS = {
  name: "Ada Lovelace",
  email: "ada@example.com",
  address: "1 Main Street",
  city: "Springfield",
};

/** Puts the second pair of shoes found into the cart, and gives its product id. */
export async function fillCart(call: Call): Promise<string> {
  const query = "white trail shoes, 43";
  const { products } = await call<Search>("catalog_search_products", { query });
  const chosen = products.find(({ choice }) => choice === 2);
  assert.ok(chosen, "the search offered no second choice");

  const cart = await call<{ lines: Line[] }>("catalog_cart_add", { choice: 2 });
  assertHoldsOnly(cart.lines, chosen.productId);
  return chosen.productId;
}

/** Previews and confirms a cart filled by `fillCart`. */
export async function checkOut(call: Call, productId: string): Promise<void> {
  const preview = await call<Checkout>("catalog_checkout_submit", DETAILS);
  assert.equal(preview.status, "preview");

  const { quoteId } = preview;
  const placed = await call<Checkout>("catalog_checkout_submit", { confirmed: true, quoteId });
  assert.equal(placed.status, "placed");
  assert.deepEqual(placed.orders.map(cost), preview.stores.map(cost));
  const [order] = placed.orders;
  assert.ok(order && order.total > 0, "no order with a total was placed");
  assertHoldsOnly(order.lines, productId);
}

export async function buy(call: Call): Promise<void> {
  await checkOut(call, await fillCart(call));
}

function cost({ store, total, currency }: StoreOrder) {
  return { store, total, currency };
}

function assertHoldsOnly(lines: Line[], productId: string): void {
  assert.deepEqual(
    lines.map(({ productId, options, quantity }) => ({ productId, options, quantity })),
    [{ productId, options: { color: "White", size: "43" }, quantity: 1 }],
  );
}
