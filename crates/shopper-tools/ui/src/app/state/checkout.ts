import { Failure } from "../../common/results";
import { Value } from "../../common/value";
import { factsOf } from "../server/facts";
import type { CheckoutReply, Fact, RecipientField, Reply } from "../server/replies";
import type { Server } from "../server/server";
import type { Briefing } from "./briefing";
import type { Cart } from "./cart";

/** The tool that quotes the goods: those of the cart, or those of the model's direct order. */
export type QuoteTool = "catalog_checkout_submit" | "order_create";

/** What the shopper typed. It is kept in memory only. */
export type Typed = Partial<Record<RecipientField, string>>;

export interface Details extends Typed {
  deliveryMethods: string[];
  paymentMethods: string[];
  gift?: boolean;
  note?: string;
}

interface State {
  tool: QuoteTool;
  reply?: CheckoutReply;
  /** Comes with a quote, unseen by the model, and proves that the button was pressed. */
  approval?: string;
  notices: Fact[];
  /** How the terms differ from those that were confirmed. */
  changes: Fact[];
  typed: Typed;
  isEditing: boolean;
  isBusy: boolean;
  failure?: Failure;
}

const FRESH: State = {
  tool: "catalog_checkout_submit",
  notices: [],
  changes: [],
  typed: {},
  isEditing: false,
  isBusy: false,
};

/** From details over a quote to a receipt. */
export class Checkout {
  readonly state = new Value(FRESH);
  readonly #server: Server;
  readonly #briefing: Briefing;
  readonly #cart: Cart;

  constructor(server: Server, briefing: Briefing, cart: Cart) {
    this.#server = server;
    this.#briefing = briefing;
    this.#cart = cart;
  }

  /** Takes over where the model's call left off. */
  adopt(tool: QuoteTool, reply: Reply<CheckoutReply>): void {
    this.state.set({ ...FRESH, tool, ...stateOf(reply) });
    this.#briefing.forget("checkout");
  }

  /** Checks out the cart. The server may know enough for a quote already. */
  start(): void {
    const { typed, isBusy } = this.state.get();
    if (isBusy) return;
    this.state.set({ ...FRESH, typed });
    this.quote();
  }

  quote(details?: Details): void {
    const { tool, typed } = this.state.get();
    this.state.patch({ typed: details ?? typed });
    void this.#send(() => this.#server.call(tool, details));
  }

  confirm(quoteId: string): void {
    const { tool, approval } = this.state.get();
    // In a host that passes on no `_meta`, the app confirms the way a model does.
    void this.#send(() =>
      approval
        ? this.#server.call("checkout_confirm", { quoteId, approval })
        : this.#server.call(tool, { quoteId, confirmed: true }),
    );
  }

  setEditing(isEditing: boolean): void {
    this.state.patch({ isEditing, failure: undefined });
  }

  async #send(call: () => Promise<Reply<CheckoutReply>>): Promise<void> {
    if (this.state.get().isBusy) return;
    this.state.patch({ isBusy: true, failure: undefined });
    try {
      const reply = await call();
      this.state.patch({ ...stateOf(reply), isBusy: false, isEditing: false });
      this.#briefing.checkoutChanged(reply.body);
      if (reply.body.status === "placed") this.#cart.refresh();
    } catch (error) {
      this.state.patch({ isBusy: false, failure: Failure.from(error) });
    }
  }
}

function stateOf(reply: Reply<CheckoutReply>): Partial<State> {
  return {
    reply: reply.body,
    approval: reply.meta["shopwright/approval"],
    notices: factsOf(reply, "notices"),
    changes: factsOf(reply, "changes"),
  };
}
