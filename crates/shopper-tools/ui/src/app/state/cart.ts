import { Failure } from "../../common/results";
import { Value } from "../../common/value";
import type { CartLine, CartReply, Reply } from "../server/replies";
import type { Server } from "../server/server";
import type { Briefing } from "./briefing";

const EMPTY: CartReply = { lines: [], totals: [], notices: [] };

interface State {
  contents?: CartReply;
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

  /** Shows the reply to a change. Its first notice only says what was done, which is plain to see. */
  adopt(contents: CartReply): void {
    this.state.set({ contents: { ...contents, notices: contents.notices.slice(1) } });
  }

  refresh(): void {
    if (this.#isRefreshQueued) return;
    this.#isRefreshQueued = true;
    void this.#inTurn(async () => {
      this.#isRefreshQueued = false;
      try {
        const { body } = await this.#server.call("catalog_cart_get");
        if (fingerprint(body) !== fingerprint(this.state.get().contents))
          this.#briefing.forget("cart");
        this.state.set({ contents: body });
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
      const { body } = await call();
      this.adopt(body);
      this.#briefing.cartChanged(body);
    });
  }

  /** One call at a time, so that a slow refresh cannot undo a change on the screen. */
  #inTurn(task: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(task);
    this.#queue = turn.catch(() => undefined);
    return turn;
  }
}

function fingerprint(cart: CartReply | undefined): string {
  return JSON.stringify(cart?.lines);
}
