import assert from "node:assert/strict";
import { suite, test } from "node:test";
import { carryingToken, connect2025, connect2026, sessionPerCall } from "./support/clients.ts";
import { buy, checkOut, fillCart } from "./support/purchase.ts";
import { Shop } from "./support/shop.ts";

const CLIENTS = { "2025-11-25": connect2025, "2026-07-28": connect2026 };

for (const [version, connect] of Object.entries(CLIENTS)) {
  suite(`the official client on MCP ${version}`, () => {
    test("buys over stdio", async (t) => {
      await buy(await connect(new Shop(t)));
    });

    test("buys over HTTP with a new session per call, carrying the token", async (t) => {
      const shop = new Shop(t);
      const url = await shop.listen();
      await buy(carryingToken(sessionPerCall(() => connect(shop, url))));
    });

    test("gets session_required, not an empty cart, when it forgets the token", async (t) => {
      const shop = new Shop(t);
      const url = await shop.listen();
      const call = sessionPerCall(() => connect(shop, url));
      await fillCart(carryingToken(call));
      await assert.rejects(call("catalog_cart_get"), { code: "session_required" });
    });
  });
}

// MCP 2026-07-28 has no sessions, so only the older client can do without the token.
test("one HTTP session buys without ever passing the token", async (t) => {
  const shop = new Shop(t);
  await buy(await connect2025(shop, await shop.listen()));
});

test("two stdio servers on one data folder share the cart", async (t) => {
  const shop = new Shop(t);
  // Started together on an empty folder, as a desktop client may do.
  const [first, second] = await Promise.all([connect2025(shop), connect2025(shop)]);
  await checkOut(second, await fillCart(first));
  const cart = await first<{ lines: unknown[] }>("catalog_cart_get");
  assert.deepEqual(cart.lines, []);
});
