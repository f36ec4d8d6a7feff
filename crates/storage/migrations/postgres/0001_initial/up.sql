-- Times are microseconds since 1970. A `body` is JSON that no query looks into.

CREATE TABLE tenants (
    id TEXT NOT NULL PRIMARY KEY,
    secret BYTEA NOT NULL,
    last_order BIGINT NOT NULL
);

CREATE TABLE stores (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    id TEXT NOT NULL,
    catalog_version BIGINT NOT NULL,
    synced_at BIGINT,
    sync_failure TEXT,
    PRIMARY KEY (tenant, id)
);

CREATE TABLE products (
    tenant TEXT NOT NULL,
    id BIGINT NOT NULL,
    store TEXT NOT NULL,
    hidden BOOLEAN NOT NULL,
    digest BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, id),
    FOREIGN KEY (tenant, store) REFERENCES stores (tenant, id)
);
CREATE INDEX products_by_store ON products (tenant, store, hidden, id, digest);

CREATE TABLE vectors (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    model TEXT NOT NULL,
    text_digest BIGINT NOT NULL,
    vector BYTEA NOT NULL,
    PRIMARY KEY (tenant, model, text_digest)
);

CREATE TABLE shoppers (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    id TEXT NOT NULL,
    guest BOOLEAN NOT NULL,
    seen_at BIGINT NOT NULL,
    profile TEXT NOT NULL,
    profile_revision BIGINT NOT NULL,
    PRIMARY KEY (tenant, id)
);

CREATE TABLE searches (
    tenant TEXT NOT NULL,
    shopper TEXT NOT NULL,
    made_at BIGINT NOT NULL,
    query_digest BIGINT NOT NULL,
    first_choice BIGINT NOT NULL,
    last_choice BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, shopper, made_at),
    FOREIGN KEY (tenant, shopper) REFERENCES shoppers (tenant, id) ON DELETE CASCADE
);

CREATE TABLE carts (
    tenant TEXT NOT NULL,
    shopper TEXT NOT NULL,
    basket TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, shopper, basket),
    FOREIGN KEY (tenant, shopper) REFERENCES shoppers (tenant, id) ON DELETE CASCADE
);

CREATE TABLE idempotency_keys (
    tenant TEXT NOT NULL,
    shopper TEXT NOT NULL,
    name TEXT NOT NULL,
    request TEXT NOT NULL,
    used_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, shopper, name),
    FOREIGN KEY (tenant, shopper) REFERENCES shoppers (tenant, id) ON DELETE CASCADE
);

CREATE TABLE quotes (
    tenant TEXT NOT NULL,
    shopper TEXT NOT NULL,
    id TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, shopper, id),
    FOREIGN KEY (tenant, shopper) REFERENCES shoppers (tenant, id) ON DELETE CASCADE
);

-- An order outlives its shopper, so `shopper` is no foreign key.
CREATE TABLE orders (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    number BIGINT NOT NULL,
    store TEXT NOT NULL,
    currency TEXT NOT NULL,
    quote TEXT NOT NULL,
    shopper TEXT,
    placed_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, number),
    UNIQUE (tenant, quote, store, currency)
);
CREATE INDEX orders_by_store ON orders (tenant, store, placed_at);
CREATE INDEX orders_by_shopper ON orders (tenant, shopper, number);

CREATE TABLE reservations (
    tenant TEXT NOT NULL,
    variant BIGINT NOT NULL,
    order_number BIGINT NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (tenant, variant, order_number),
    FOREIGN KEY (tenant, order_number) REFERENCES orders (tenant, number)
);

CREATE TABLE export_jobs (
    tenant TEXT NOT NULL,
    order_number BIGINT NOT NULL,
    state TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, order_number),
    FOREIGN KEY (tenant, order_number) REFERENCES orders (tenant, number)
);

CREATE TABLE audit_log (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant TEXT NOT NULL REFERENCES tenants (id),
    order_number BIGINT NOT NULL,
    made_at BIGINT NOT NULL,
    action TEXT NOT NULL,
    actor TEXT NOT NULL,
    snapshot TEXT NOT NULL
);
CREATE INDEX audit_log_by_order ON audit_log (tenant, order_number, id);
