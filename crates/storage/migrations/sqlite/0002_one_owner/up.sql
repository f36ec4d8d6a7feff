-- Rises whenever the catalog, a sync's state or a reservation changes.
ALTER TABLE tenants RENAME COLUMN stock_revision TO revision;

-- A sync writes new versions of products as a draft, which nobody reads until it is published.
-- `draft_version` is 0 if there is none. A draft that is no longer `draft_is_open` is being deleted.
ALTER TABLE stores DROP COLUMN catalog_version;
ALTER TABLE stores DROP COLUMN unindexed;
ALTER TABLE stores ADD COLUMN last_version BIGINT NOT NULL DEFAULT 1;
ALTER TABLE stores ADD COLUMN draft_version BIGINT NOT NULL DEFAULT 0;
ALTER TABLE stores ADD COLUMN draft_is_open BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE stores ADD COLUMN product_count BIGINT NOT NULL DEFAULT 0;
UPDATE stores SET product_count = (
    SELECT count(*) FROM products p WHERE p.tenant = stores.tenant AND p.store = stores.id AND NOT p.hidden
);

CREATE TABLE product_versions (
    tenant TEXT NOT NULL,
    id BIGINT NOT NULL,
    version BIGINT NOT NULL,
    store TEXT NOT NULL,
    hidden BOOLEAN NOT NULL,
    digest BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, id, version),
    FOREIGN KEY (tenant, store) REFERENCES stores (tenant, id)
);
INSERT INTO product_versions SELECT tenant, id, 1, store, hidden, digest, body FROM products;
DROP TABLE products;
CREATE INDEX product_versions_by_store ON product_versions (tenant, store, id, version, hidden, digest);
CREATE INDEX product_versions_by_version ON product_versions (tenant, version, id);

-- The latest published version of each product.
CREATE VIEW products AS
SELECT v.tenant, v.id, v.store, v.hidden, v.digest, v.body
FROM product_versions v JOIN stores s ON s.tenant = v.tenant AND s.id = v.store
WHERE v.version <> s.draft_version AND NOT EXISTS (
    SELECT 1 FROM product_versions newer
    WHERE newer.tenant = v.tenant AND newer.id = v.id
        AND newer.version > v.version AND newer.version <> s.draft_version
);

-- What the staff's stock questions narrow a catalog by. A scan of it need not read the bodies.
CREATE TABLE product_keys (
    tenant TEXT NOT NULL,
    store TEXT NOT NULL,
    id BIGINT NOT NULL,
    version BIGINT NOT NULL,
    least_stock BIGINT,
    words TEXT NOT NULL,
    PRIMARY KEY (tenant, store, id, version)
) WITHOUT ROWID;
INSERT INTO product_keys SELECT tenant, store, id, 1, least_stock, words FROM stock_keys;
DROP TABLE stock_keys;

-- The change sequence: the versions in the order in which they were published.
CREATE TABLE catalog_changes (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    sequence BIGINT NOT NULL,
    store TEXT NOT NULL,
    version BIGINT NOT NULL,
    published_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, sequence)
);
INSERT INTO catalog_changes
SELECT tenant, row_number() OVER (PARTITION BY tenant ORDER BY id), id, 1, unixepoch() * 1000000 FROM stores;

ALTER TABLE vectors ADD COLUMN unused_since BIGINT;

-- A checkout is a row of its own. A direct order's goods and a cart's details become checkouts.
CREATE TABLE checkouts (
    tenant TEXT NOT NULL,
    shopper TEXT NOT NULL,
    id TEXT NOT NULL,
    source TEXT NOT NULL,
    state TEXT NOT NULL,
    revision BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, shopper, id),
    FOREIGN KEY (tenant, shopper) REFERENCES shoppers (tenant, id) ON DELETE CASCADE
);
INSERT INTO checkouts
SELECT tenant, shopper, basket, CASE basket WHEN 'q' THEN 'cart' ELSE 'direct' END, 'open', 1, unixepoch() * 1000000, body
FROM carts;
ALTER TABLE quotes ADD COLUMN checkout TEXT NOT NULL DEFAULT '';
UPDATE quotes SET checkout = substr(id, 1, 1);

ALTER TABLE carts RENAME TO baskets;
CREATE TABLE carts (
    tenant TEXT NOT NULL,
    shopper TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, shopper),
    FOREIGN KEY (tenant, shopper) REFERENCES shoppers (tenant, id) ON DELETE CASCADE
);
INSERT INTO carts
SELECT tenant, shopper, json_remove(body, '$.details')
FROM baskets WHERE basket = 'q';
DROP TABLE baskets;

-- `subject` is an order's id. `body` holds what the back-off needs.
CREATE TABLE jobs (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    store TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    lease BIGINT NOT NULL,
    leased_until BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, store, kind, subject)
);
CREATE INDEX jobs_by_due ON jobs (tenant, store, kind, due_at);
INSERT INTO jobs
SELECT e.tenant, e.store, CASE e.state WHEN 'exported' THEN 'follow_up' ELSE 'export' END, r.id, e.due_at, 0, 0, e.body
FROM export_jobs e JOIN order_records r ON r.tenant = e.tenant AND r.number = e.order_number
WHERE e.due_at IS NOT NULL;
INSERT INTO jobs
SELECT tenant, store, 'payout', order_id, min(made_at), 0, 0, '{}'
FROM refunds WHERE state IN ('paying', 'announcing') GROUP BY tenant, store, order_id;

-- The columns are those of the domain's `Reservation`. `guest` and `address` are digests of who
-- placed the order, kept while it is neither paid nor shipped.
ALTER TABLE reservations RENAME TO old_reservations;
CREATE TABLE reservations (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    order_number BIGINT NOT NULL,
    stock_id BIGINT NOT NULL,
    store TEXT NOT NULL,
    product BIGINT NOT NULL,
    units INTEGER NOT NULL CHECK (units > 0),
    since BIGINT NOT NULL,
    last_count BIGINT NOT NULL,
    unexplained_fall BIGINT NOT NULL,
    is_with_store BOOLEAN NOT NULL,
    shipped_at BIGINT,
    counted_at BIGINT,
    guest BIGINT,
    address BIGINT,
    PRIMARY KEY (tenant, order_number, stock_id)
);
CREATE INDEX reservations_by_product ON reservations (tenant, product, stock_id, units);
CREATE INDEX reservations_by_guest ON reservations (tenant, guest) WHERE guest IS NOT NULL;
CREATE INDEX reservations_by_address ON reservations (tenant, address) WHERE address IS NOT NULL;
-- A variant that is not counted has nothing to hold, and one that is gone keeps what it held.
WITH lines AS (
    SELECT o.tenant, o.number, o.placed_at,
        CAST(line.value ->> 'product' AS BIGINT) AS product,
        CAST(line.value ->> 'stock_id' AS BIGINT) AS stock_id,
        line.value ->> 'variant_source_id' AS source_id
    FROM orders o, json_each(o.body, '$.purchase.lines') AS line
    WHERE (o.tenant, o.number) IN (SELECT tenant, order_number FROM old_reservations WHERE NOT ended)
), counts AS (
    SELECT tenant, number, placed_at, product, stock_id, max((
        SELECT coalesce(CAST(variant.value -> 'stock' ->> 'units' AS BIGINT), -1)
        FROM product_versions p, json_each(p.body, '$.variants') AS variant
        WHERE p.tenant = lines.tenant AND p.id = lines.product AND variant.value ->> 'source_id' = lines.source_id
    )) AS units
    FROM lines GROUP BY tenant, number, placed_at, product, stock_id
)
INSERT INTO reservations
SELECT h.tenant, h.order_number, h.variant, h.store, c.product, h.quantity, c.placed_at,
    coalesce(c.units, h.quantity), 0,
    NOT r.mirror AND (e.state = 'exported' OR r.status <> 'pending'),
    NULL,
    CASE WHEN r.mirror AND h.counted_at < 9223372036854775807 THEN h.counted_at END,
    NULL, NULL
FROM old_reservations h
JOIN counts c ON c.tenant = h.tenant AND c.number = h.order_number AND c.stock_id = h.variant
JOIN order_records r ON r.tenant = h.tenant AND r.number = h.order_number
JOIN export_jobs e ON e.tenant = h.tenant AND e.order_number = h.order_number
WHERE NOT h.ended AND coalesce(c.units, 0) >= 0;
DROP TABLE old_reservations;

-- An order is one row. The new columns are null for an order of the store's own. It outlives its
-- shopper, so `shopper` is no foreign key.
ALTER TABLE order_records ADD COLUMN quote TEXT;
ALTER TABLE order_records ADD COLUMN currency TEXT;
ALTER TABLE order_records ADD COLUMN shopper TEXT;
ALTER TABLE order_records ADD COLUMN export_state TEXT;
ALTER TABLE order_records ADD COLUMN export_progress TEXT;
ALTER TABLE order_records ADD COLUMN agreed TEXT;
-- `exports done` set this flag, which now means that the store's count includes the order.
UPDATE order_records SET body = replace(body, '"is_counted_in_stock":true', '"is_counted_in_stock":false')
WHERE number IS NOT NULL AND NOT mirror AND body LIKE '%"is_counted_in_stock":true%';
UPDATE order_records
SET quote = o.quote, currency = o.currency, shopper = o.shopper, agreed = o.body,
    export_state = e.state, export_progress = e.body
FROM orders o JOIN export_jobs e ON e.tenant = o.tenant AND e.order_number = o.number
WHERE o.tenant = order_records.tenant AND o.number = order_records.number;
DROP TABLE export_jobs;
DROP TABLE orders;
ALTER TABLE order_records RENAME TO orders;
CREATE UNIQUE INDEX orders_by_quote ON orders (tenant, quote, store, currency) WHERE quote IS NOT NULL;
CREATE INDEX orders_by_shopper ON orders (tenant, shopper, number) WHERE shopper IS NOT NULL;
CREATE INDEX orders_by_export ON orders (tenant, store, export_state, number) WHERE export_state IS NOT NULL;
