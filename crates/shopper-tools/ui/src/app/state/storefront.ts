import type { CallToolResult } from "@modelcontextprotocol/client";
import type { App } from "@modelcontextprotocol/ext-apps";
import { Failure } from "../../common/results";
import { Value } from "../../common/value";
import type {
  CartReply,
  CheckoutReply,
  Product,
  ProductsReply,
  Reply,
  SearchReply,
  Store,
} from "../server/replies";
import { Server } from "../server/server";
import { Briefing } from "./briefing";
import { Cart } from "./cart";
import { Catalog } from "./catalog";
import { Checkout } from "./checkout";
import { queryOf, type Query } from "./query";

export type View =
  | { name: "waiting" }
  | { name: "failed"; failure: Failure }
  | { name: "list"; returningFrom?: string }
  | { name: "product"; productId: string }
  | { name: "comparison"; products: Product[]; galleries: Record<string, string[]> }
  | { name: "cart" }
  | { name: "checkout" };

/** All of the app's state, and the ways from one view to another. */
export class Storefront {
  readonly view = new Value<View>({ name: "waiting" });
  readonly stores = new Value<Store[]>([]);
  readonly app: App;
  readonly server: Server;
  readonly briefing: Briefing;
  readonly catalog: Catalog;
  readonly cart: Cart;
  readonly checkout: Checkout;

  constructor(app: App) {
    this.app = app;
    this.server = new Server(app);
    this.briefing = new Briefing(app);
    this.catalog = new Catalog(this.server, this.briefing);
    this.cart = new Cart(this.server, this.briefing);
    this.checkout = new Checkout(this.server, this.briefing, this.cart);
  }

  /** Shows the view that fits a call of the model's. */
  open(input: Record<string, unknown>, result: CallToolResult): void {
    // An error carries no token, but the call that caused it may.
    if (typeof input.sessionToken === "string") this.server.sessionToken = input.sessionToken;
    try {
      this.#show(input, this.server.read(result));
    } catch (error) {
      this.fail(error);
    }
    this.refresh();
  }

  fail(error: unknown): void {
    this.view.set({ name: "failed", failure: Failure.from(error) });
  }

  /** Catches up with what may have changed elsewhere. */
  refresh(): void {
    // Until the first result, it is not known who the shopper is.
    if (this.view.get().name === "waiting") return;
    this.cart.refresh();
    if (this.stores.get().length > 0) return;
    // Ids stand in for the stores' names until this succeeds.
    this.server
      .call("catalog_store_info", { limit: 1 })
      .then(({ body }) => this.stores.set(body.stores), console.warn);
  }

  search(query: Query): void {
    this.catalog.search(query);
    this.view.set({ name: "list" });
  }

  showList(returningFrom?: string): void {
    const { query, results } = this.catalog.state.get();
    if (!results) this.catalog.search(query);
    this.view.set({ name: "list", returningFrom });
  }

  showProduct(productId: string): void {
    this.view.set({ name: "product", productId });
  }

  showCart(): void {
    this.cart.refresh();
    this.view.set({ name: "cart" });
  }

  startCheckout(): void {
    this.checkout.start();
    this.view.set({ name: "checkout" });
  }

  #show(input: Record<string, unknown>, { body, meta }: Reply<unknown>): void {
    const tool = meta["shopwright/tool"] ?? this.app.getHostContext()?.toolInfo?.tool.name ?? "";
    if (tool === "catalog_search_products" || tool === "list_products") {
      this.catalog.adopt(queryOf(input), { body: body as SearchReply, meta });
      this.showList();
    } else if (tool === "catalog_product_get") {
      const { products } = body as ProductsReply;
      const [first, second] = products;
      if (first && !second) this.showProduct(first.productId);
      else
        this.view.set({
          name: "comparison",
          products,
          galleries: meta["shopwright/galleries"] ?? {},
        });
    } else if (tool.startsWith("catalog_cart_")) {
      this.cart.adopt({ body: body as CartReply, meta });
      this.showCart();
    } else if (tool === "catalog_checkout_submit" || tool === "order_create") {
      this.checkout.adopt(tool, { body: body as CheckoutReply, meta });
      this.view.set({ name: "checkout" });
    } else {
      this.showList();
    }
  }
}
