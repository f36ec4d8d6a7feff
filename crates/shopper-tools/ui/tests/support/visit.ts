import { expect, type FrameLocator, type Locator, type Page, type Route } from "@playwright/test";
import type { Catalog, Shop } from "./shop";

export const ADA = {
  name: "Ada Lovelace",
  email: "ada@example.com",
  address: "12 Engine Row",
  city: "Portland",
};

interface Call {
  name: string;
  arguments: Record<string, unknown>;
}

interface Result {
  content: unknown[];
  _meta?: Record<string, unknown>;
}

/** A shopper on the try-it page, and the model that serves them. */
export class Visit {
  readonly app: FrameLocator;
  readonly title: Locator;
  readonly cards: Locator;
  /** The app's last update of the model's context. */
  readonly told: Locator;
  readonly #page: Page;
  readonly #shop: Shop;

  constructor(page: Page, shop: Shop) {
    this.#page = page;
    this.#shop = shop;
    this.app = page.frameLocator("iframe");
    this.title = this.app.getByRole("heading", { level: 1 });
    this.cards = this.app.locator(".card");
    this.told = page.getByRole("region", { name: "What the model is told" });
  }

  async begin(catalog?: Catalog): Promise<void> {
    await this.#shop.start(catalog);
    await this.#page.goto(this.#shop.url);
    await expect(this.cards.first()).toBeVisible();
  }

  /** Opens the app anew with the result of another tool, as a chat host does. */
  async openWith(name: string, input: object): Promise<void> {
    const stop = await this.intercept(
      "list_products",
      async (route, { arguments: { sessionToken } }) => {
        const params = { name, arguments: { ...input, sessionToken } };
        await route.continue({
          postData: { ...(route.request().postDataJSON() as object), params },
        });
      },
    );
    await this.#page.reload();
    await expect(this.title).toBeVisible();
    await stop();
  }

  /** Hands the page's calls of one tool to `handle`, until the function it gives is called. */
  async intercept(tool: string, handle: (route: Route, call: Call) => Promise<void>) {
    const handler = (route: Route) => {
      const call = (route.request().postDataJSON() as { params?: Call } | null)?.params;
      return call?.name === tool ? handle(route, call) : route.fallback();
    };
    await this.#page.route("**/mcp", handler);
    return () => this.#page.unroute("**/mcp", handler);
  }

  /** Lets `change` alter the results of one tool on their way to the page. */
  alter(tool: string, change: (result: Result) => void) {
    return this.intercept(tool, async (route) => {
      const json = (await (await route.fetch()).json()) as { result: Result };
      change(json.result);
      await route.fulfill({ json });
    });
  }

  token(): Promise<string | undefined> {
    return this.#page.evaluate(() => Object.values<string>(localStorage)[0]);
  }

  async asModel<Reply>(tool: string, input: object = {}): Promise<Reply> {
    return this.#shop.call(tool, { ...input, sessionToken: await this.token() });
  }

  async orders() {
    return (await this.asModel<{ orders: { orderId: string; total: number }[] }>("order_list"))
      .orders;
  }

  button(name: string | RegExp): Locator {
    return this.app.getByRole("button", { name, exact: true });
  }

  async search(query: string): Promise<void> {
    await this.app.getByRole("searchbox").fill(query);
    await this.app.getByRole("searchbox").press("Enter");
  }

  async fillDetails(): Promise<void> {
    for (const [name, value] of Object.entries(ADA)) {
      await this.app.locator(`input[name=${name}]`).fill(value);
    }
  }

  /** Goes from a filled cart to its quote. */
  async reachQuote(): Promise<void> {
    await this.button(/^Cart/).click();
    await this.button("Check out").click();
    await this.fillDetails();
    await this.button("Review order").click();
    await expect(this.title).toHaveText("Review your order");
  }
}
