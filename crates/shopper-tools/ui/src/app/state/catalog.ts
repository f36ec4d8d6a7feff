import { Failure } from "../../common/results";
import { Value } from "../../common/value";
import type { Meta, Reply, SearchReply } from "../server/replies";
import type { Server } from "../server/server";
import type { Briefing } from "./briefing";
import type { Query } from "./query";

const PAGE_SIZE = 12;

/** The pages of one search that were loaded so far. */
export interface Results extends SearchReply {
  query: Query;
  facets: NonNullable<Meta["shopwright/facets"]>;
  formerPrices: NonNullable<Meta["shopwright/formerPrices"]>;
}

interface State {
  /** What was last asked for. `results` keep the query that they answer. */
  query: Query;
  results?: Results;
  isLoading: boolean;
  failure?: Failure;
}

/** The product list. */
export class Catalog {
  readonly state = new Value<State>({ query: {}, isLoading: false });
  readonly #server: Server;
  readonly #briefing: Briefing;
  /** Counts requests, so that a slow answer never replaces a later one. */
  #latest = 0;

  constructor(server: Server, briefing: Briefing) {
    this.#server = server;
    this.#briefing = briefing;
  }

  /** Shows the model's own results, so that both mean the same by a choice number. */
  adopt(query: Query, page: Reply<SearchReply>): void {
    this.#latest++;
    this.state.set({ query, results: joined(query, page), isLoading: false });
    this.#briefing.forget("list");
  }

  search(query: Query): void {
    void this.#load(query);
  }

  showMore(): void {
    const { results, isLoading } = this.state.get();
    if (results && !isLoading) void this.#load(results.query, results);
  }

  async #load(query: Query, earlier?: Results): Promise<void> {
    const request = ++this.#latest;
    this.state.patch({ query, isLoading: true, failure: undefined });
    try {
      const offset = earlier ? nextOffset(earlier) : 0;
      const page = await this.#server.call("list_products", { ...query, offset, limit: PAGE_SIZE });
      if (request !== this.#latest) return;
      const results = joined(query, page, earlier);
      this.state.set({ query, results, isLoading: false });
      this.#briefing.listChanged(results);
    } catch (error) {
      if (request === this.#latest)
        this.state.patch({ isLoading: false, failure: Failure.from(error) });
    }
  }
}

export function nextOffset({ offset, products }: Results): number {
  return offset + products.length;
}

function joined(query: Query, { body, meta }: Reply<SearchReply>, earlier?: Results): Results {
  return {
    ...body,
    query,
    offset: earlier?.offset ?? body.offset,
    products: [...(earlier?.products ?? []), ...body.products],
    facets: meta["shopwright/facets"] ?? {},
    formerPrices: { ...earlier?.formerPrices, ...meta["shopwright/formerPrices"] },
  };
}
