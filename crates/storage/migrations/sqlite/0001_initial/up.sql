-- Times are microseconds since 1970. A `body` is JSON that no query looks into.

CREATE TABLE tenants (
    id TEXT NOT NULL PRIMARY KEY,
    secret BLOB NOT NULL,
    last_order BIGINT NOT NULL,
    stock_revision BIGINT NOT NULL
);

CREATE TABLE tokens (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    scopes TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, digest),
    UNIQUE (tenant, name)
);

CREATE TABLE stores (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    id TEXT NOT NULL,
    catalog_version BIGINT NOT NULL,
    unindexed BOOLEAN NOT NULL,
    sync_state TEXT NOT NULL,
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

-- Apart from `products`, so that a scan need not read their bodies.
CREATE TABLE stock_keys (
    tenant TEXT NOT NULL,
    store TEXT NOT NULL,
    id BIGINT NOT NULL,
    least_stock BIGINT,
    words TEXT NOT NULL,
    PRIMARY KEY (tenant, store, id)
) WITHOUT ROWID;

CREATE TABLE vectors (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    model TEXT NOT NULL,
    text_digest BIGINT NOT NULL,
    vector BLOB NOT NULL,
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
) WITHOUT ROWID;

-- `choices` are in postcard, since the fewer pages a search writes, the less it costs.
CREATE TABLE searches (
    tenant TEXT NOT NULL,
    shopper TEXT NOT NULL,
    made_at BIGINT NOT NULL,
    query_digest BIGINT NOT NULL,
    first_choice BIGINT NOT NULL,
    last_choice BIGINT NOT NULL,
    choices BLOB NOT NULL,
    PRIMARY KEY (tenant, shopper, made_at),
    FOREIGN KEY (tenant, shopper) REFERENCES shoppers (tenant, id) ON DELETE CASCADE
) WITHOUT ROWID;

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

-- From `counted_at` on, the store's own count includes the order; once `ended`, the stored one does.
CREATE TABLE reservations (
    tenant TEXT NOT NULL,
    variant BIGINT NOT NULL,
    order_number BIGINT NOT NULL,
    store TEXT NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity > 0),
    counted_at BIGINT NOT NULL,
    ended BOOLEAN NOT NULL,
    PRIMARY KEY (tenant, variant, order_number),
    FOREIGN KEY (tenant, order_number) REFERENCES orders (tenant, number)
);
CREATE INDEX reservations_by_order ON reservations (tenant, order_number);

-- `due_at` is the next attempt, or after the export the next look at the order's status.
CREATE TABLE export_jobs (
    tenant TEXT NOT NULL,
    order_number BIGINT NOT NULL,
    store TEXT NOT NULL,
    state TEXT NOT NULL,
    due_at BIGINT,
    lease BIGINT NOT NULL,
    leased_until BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, order_number),
    FOREIGN KEY (tenant, order_number) REFERENCES orders (tenant, number)
);
CREATE INDEX export_jobs_by_due ON export_jobs (tenant, store, due_at);
CREATE INDEX export_jobs_by_state ON export_jobs (tenant, store, state, order_number);

-- Orders as the staff know them, placed here or imported. A `mirror` is a copy of an order that its
-- store is asked about live. The columns beside `body` are folded for searching.
CREATE TABLE order_records (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    store TEXT NOT NULL,
    id TEXT NOT NULL,
    number BIGINT,
    reference TEXT NOT NULL,
    mirror BOOLEAN NOT NULL,
    status TEXT NOT NULL,
    created BIGINT NOT NULL,
    email TEXT,
    customer TEXT,
    tracking TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, store, id)
);
CREATE UNIQUE INDEX order_records_by_number ON order_records (tenant, number) WHERE number IS NOT NULL;
CREATE INDEX order_records_by_reference ON order_records (tenant, reference);
CREATE INDEX order_records_by_date ON order_records (tenant, store, mirror, created, id, customer);
CREATE INDEX order_records_by_status ON order_records (tenant, store, mirror, status, created, id);
CREATE INDEX order_records_by_email ON order_records (tenant, store, mirror, email, created, id);
CREATE INDEX order_records_by_tracking ON order_records (tenant, store, mirror, tracking, created, id)
    WHERE tracking IS NOT NULL;

-- Counting a status row by row would slow down as orders grow.
CREATE TABLE order_counts (
    tenant TEXT NOT NULL,
    store TEXT NOT NULL,
    mirror BOOLEAN NOT NULL,
    status TEXT NOT NULL,
    orders BIGINT NOT NULL,
    PRIMARY KEY (tenant, store, mirror, status)
);
CREATE TRIGGER count_new_order AFTER INSERT ON order_records BEGIN
    INSERT INTO order_counts VALUES (NEW.tenant, NEW.store, NEW.mirror, NEW.status, 1)
        ON CONFLICT (tenant, store, mirror, status) DO UPDATE SET orders = order_counts.orders + 1;
END;
CREATE TRIGGER count_changed_order AFTER UPDATE ON order_records BEGIN
    INSERT INTO order_counts VALUES (OLD.tenant, OLD.store, OLD.mirror, OLD.status, -1)
        ON CONFLICT (tenant, store, mirror, status) DO UPDATE SET orders = order_counts.orders - 1;
    INSERT INTO order_counts VALUES (NEW.tenant, NEW.store, NEW.mirror, NEW.status, 1)
        ON CONFLICT (tenant, store, mirror, status) DO UPDATE SET orders = order_counts.orders + 1;
END;

CREATE TABLE audit_log (
    id INTEGER PRIMARY KEY,
    tenant TEXT NOT NULL REFERENCES tenants (id),
    store TEXT NOT NULL,
    order_id TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX audit_log_by_order ON audit_log (tenant, store, order_id, id);
CREATE TRIGGER audit_log_is_not_changed BEFORE UPDATE ON audit_log BEGIN
    SELECT RAISE(ABORT, 'the audit log is append-only');
END;
CREATE TRIGGER audit_log_is_not_erased BEFORE DELETE ON audit_log BEGIN
    SELECT RAISE(ABORT, 'the audit log is append-only');
END;

-- `customer` is a digest, for the daily cap.
CREATE TABLE refunds (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    id TEXT NOT NULL,
    store TEXT NOT NULL,
    order_id TEXT NOT NULL,
    state TEXT NOT NULL,
    automatic BOOLEAN NOT NULL,
    customer BIGINT,
    made_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);
CREATE INDEX refunds_by_order ON refunds (tenant, store, order_id);
CREATE INDEX refunds_by_state ON refunds (tenant, store, state, made_at);
CREATE INDEX refunds_by_day ON refunds (tenant, automatic, made_at);

CREATE TABLE escalations (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    id TEXT NOT NULL,
    store TEXT NOT NULL,
    order_id TEXT NOT NULL,
    status TEXT NOT NULL,
    made_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);
CREATE INDEX escalations_by_order ON escalations (tenant, store, order_id);
CREATE INDEX escalations_by_status ON escalations (tenant, status, made_at);

-- An empty `store` stands for all of the tenant's.
CREATE TABLE missed_searches (
    tenant TEXT NOT NULL REFERENCES tenants (id),
    store TEXT NOT NULL,
    text TEXT NOT NULL,
    times BIGINT NOT NULL,
    last_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, store, text)
);
