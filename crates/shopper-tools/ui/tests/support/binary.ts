import { existsSync } from "node:fs";
import { resolve } from "node:path";

const binary = process.env.SHOPWRIGHT_SHOPPER;
if (!binary || !existsSync(binary)) {
  throw new Error("Set SHOPWRIGHT_SHOPPER to the path of a built shopwright-shopper.");
}

export const command = resolve(binary);
export const env = {
  SHOPWRIGHT_SEARCH__EMBEDDINGS: "off",
  SHOPWRIGHT_LIMITS__REQUESTS_PER_MINUTE: "100000",
};
