import { Failure } from "../../common/results";
import { Value } from "../../common/value";
import { factsOf } from "../server/facts";
import type { CartLine, CartReply, Reply } from "../server/replies";
import type { Server } from "../server/server";
import type { Briefing } from "./briefing";

/** The kinds of notice that only say what a call did, which is plain to see. */
const ACKNOWLEDGEMENTS = new Set<string | undefined>([
  "line_added",
  "line_added_before",
  "line_updated",
  "line_removed",
  "line_removed_before",
  "cart_cleared",
]);

interface Contents extends Pick<CartReply, "lines" | "totals"> {
  warnings: string[];
}

const EMPTY: Contents = { lines: [], totals: [], warnings: [] };

interface State {
  contents?: Contents;
  /** Why the last refresh failed. */
  failure?: Failure;
}

/** The cart that the shopper and the model share. Changes reject with a `Failure`. */
export class Cart {
  readonly state = new Value<State>({});
  readonly #server: Server;
  readonly #briefing: Briefing;
  #queue: Promise<unknown> = Promise.resolve();
  #isRefreshQueued = false;

  constructor(server: Server, briefing: Briefing) {
    this.#server = server;
    this.#briefing = briefing;
  }

  /** Shows the cart of a reply, the app's own or the model's. */
  adopt(reply: Reply<CartReply>): void {
    const { lines, totals } = reply.body;
    const warnings = factsOf(reply, "notices")
      .filter(({ kind }) => !ACKNOWLEDGEMENTS.has(kind))
      .map(({ text }) => text);
    this.state.set({ contents: { lines, totals, warnings } });
  }

  refresh(): void {
    if (this.#isRefreshQueued) return;
    this.#isRefreshQueued = true;
    void this.#inTurn(async () => {
      this.#isRefreshQueued = false;
      try {
        const reply = await this.#server.call("catalog_cart_get");
        if (fingerprint(reply.body) !== fingerprint(this.state.get().contents))
          this.#briefing.forget("cart");
        this.adopt(reply);
      } catch (error) {
        const failure = Failure.from(error);
        if (failure.code === "session_required") this.state.set({ contents: EMPTY });
        else this.state.patch({ failure });
      }
    });
  }

  add(productId: string, variantId: string, quantity: number): Promise<void> {
    return this.#change(() =>
      this.#server.call("catalog_cart_add", { productId, variantId, quantity }),
    );
  }

  /** Counts from the quantity at its turn, so that quick clicks add up. */
  step({ lineKey }: CartLine, by: number): Promise<void> {
    return this.#change(() => {
      const line = this.state.get().contents?.lines.find((line) => line.lineKey === lineKey);
      const quantity = Math.max(1, (line?.quantity ?? 0) + by);
      return this.#server.call("catalog_cart_update", { lineKey, quantity });
    });
  }

  remove({ lineKey }: CartLine): Promise<void> {
    return this.#change(() => this.#server.call("catalog_cart_update", { lineKey, quantity: 0 }));
  }

  #change(call: () => Promise<Reply<CartReply>>): Promise<void> {
    return this.#inTurn(async () => {
      const reply = await call();
      this.adopt(reply);
      this.#briefing.cartChanged(reply.body);
    });
  }

  /** One call at a time, so that a slow refresh cannot undo a change on the screen. */
  #inTurn(task: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(task);
    this.#queue = turn.catch(() => undefined);
    return turn;
  }
}

function fingerprint(cart: Pick<CartReply, "lines"> | undefined): string {
  return JSON.stringify(cart?.lines);
}
