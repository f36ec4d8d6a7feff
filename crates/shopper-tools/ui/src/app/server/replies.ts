// The parts of the tools' replies that the storefront reads. docs/tools.md describes them in full.

export type Options = Record<string, string>;

export const SORTS = ["relevance", "price_asc", "price_desc", "rating"] as const;
export type Sort = (typeof SORTS)[number];

export interface Card {
  productId: string;
  store: string;
  title: string;
  brand: string | null;
  /** Null is "price on request". */
  price: number | null;
  currency: string;
  inStock: boolean;
  rating: number | null;
}

export interface Intent {
  terms: string[];
  minPrice: number | null;
  maxPrice: number | null;
  currency: string | null;
  sort: Sort;
  colors: string[];
  sizes: string[];
  excluded: string[];
  corrections: Record<string, string>;
}

export interface SearchReply {
  searchId: string;
  total: number;
  offset: number;
  intent: Intent;
  appliedPreferences: { key: string; value: string }[];
  relaxed: string[];
  products: (Card & { choice: number; match: "code" | "all_words" | "some_words" | "meaning" })[];
  nearMisses: (Card & { breaks: string[] })[];
  categories: string[];
  stale: boolean;
}

export interface Variant {
  variantId: string;
  options: Options;
  price: number | null;
  formerPrice: number | null;
  inStock: boolean;
  stock: number | null;
}

export interface Product extends Card {
  description: string | null;
  url: string | null;
  attributes: Record<string, string>;
  options: Record<string, string[]>;
  variants: Variant[];
  totalVariants: number;
}

export interface ProductsReply {
  products: Product[];
}

export interface Line {
  productId: string;
  title: string;
  options: Options;
  quantity: number;
}

export interface CartLine extends Line {
  line: number;
  lineKey: string;
  store: string;
  price: number | null;
  lineTotal: number | null;
  currency: string;
  inStock: boolean;
}

export interface CartReply {
  lines: CartLine[];
  totals: { store: string; total: number; currency: string }[];
  notices: string[];
}

export interface Method {
  id: string;
  name: string;
}

export interface DeliveryMethod extends Method {
  price: number | null;
  freeFrom: number | null;
}

export interface Store {
  store: string;
  name: string;
  currency: string;
  deliveryMethods: DeliveryMethod[];
  paymentMethods: Method[];
}

export interface Cost {
  store: string;
  lines: (Line & { price: number })[];
  deliveryMethod: DeliveryMethod;
  paymentMethod: Method;
  subtotal: number;
  /** Null if the total leaves it out. */
  delivery: number | null;
  discount: number | null;
  tax: number | null;
  taxIncluded: boolean | null;
  total: number;
  currency: string;
}

export interface Order extends Cost {
  orderId: string;
  status: "pending" | "processing" | "shipped" | "delivered" | "cancelled";
  exportState: "pending" | "unknown" | "exported" | "stuck" | "kept" | "cancelled";
  storeOrderId: string | null;
  paymentUrl: string | null;
  tracking: string | null;
}

export const RECIPIENT_FIELDS = [
  "name",
  "email",
  "phone",
  "address",
  "city",
  "region",
  "postalCode",
  "country",
] as const;
export type RecipientField = (typeof RECIPIENT_FIELDS)[number];

/** Masked, but for the city, region, postal code and country. */
export type Recipient = Record<RecipientField, string | null>;

export interface CheckoutReply {
  status: "needs_details" | "preview" | "changed" | "declined" | "placed";
  missing: RecipientField[];
  changes: string[];
  quoteId: string | null;
  recipient: Recipient | null;
  gift: boolean | null;
  note: string | null;
  fromProfile: string[];
  duplicateOf: string[];
  stores: Cost[];
  orders: Order[];
  notices: string[];
}

export interface Replies {
  list_products: SearchReply;
  catalog_product_get: ProductsReply;
  catalog_store_info: { stores: Store[] };
  catalog_cart_get: CartReply;
  catalog_cart_add: CartReply;
  catalog_cart_update: CartReply;
  catalog_checkout_submit: CheckoutReply;
  order_create: CheckoutReply;
  checkout_confirm: CheckoutReply;
}

export interface Meta {
  "shopwright/tool"?: string;
  "shopwright/approval"?: string;
  "shopwright/images"?: Record<string, string>;
  "shopwright/galleries"?: Record<string, string[]>;
  "shopwright/formerPrices"?: Record<string, number>;
  "shopwright/facets"?: Record<string, Record<string, number>>;
}

export interface Reply<Body> {
  body: Body;
  meta: Meta;
}
