//! The tables of `migrations/`, as diesel sees them.

use diesel::{allow_tables_to_appear_in_same_query, table};

table! {
    tenants (id) {
        id -> Text,
        secret -> Binary,
        last_order -> BigInt,
        revision -> BigInt,
    }
}

table! {
    tokens (tenant, digest) {
        tenant -> Text,
        digest -> Text,
        name -> Text,
        scopes -> Text,
        created_at -> BigInt,
    }
}

table! {
    stores (tenant, id) {
        tenant -> Text,
        id -> Text,
        sync_state -> Text,
        last_version -> BigInt,
        draft_version -> BigInt,
        draft_is_open -> Bool,
        product_count -> BigInt,
    }
}

table! {
    product_versions (tenant, id, version) {
        tenant -> Text,
        id -> BigInt,
        version -> BigInt,
        store -> Text,
        hidden -> Bool,
        digest -> BigInt,
        body -> Text,
    }
}

// A view.
table! {
    products (tenant, id) {
        tenant -> Text,
        id -> BigInt,
        store -> Text,
        hidden -> Bool,
        digest -> BigInt,
        body -> Text,
    }
}

table! {
    product_keys (tenant, store, id, version) {
        tenant -> Text,
        store -> Text,
        id -> BigInt,
        version -> BigInt,
        least_stock -> Nullable<BigInt>,
        words -> Text,
    }
}

table! {
    catalog_changes (tenant, sequence) {
        tenant -> Text,
        sequence -> BigInt,
        store -> Text,
        version -> BigInt,
        published_at -> BigInt,
    }
}

table! {
    vectors (tenant, model, text_digest) {
        tenant -> Text,
        model -> Text,
        text_digest -> BigInt,
        vector -> Binary,
        unused_since -> Nullable<BigInt>,
    }
}

table! {
    shoppers (tenant, id) {
        tenant -> Text,
        id -> Text,
        guest -> Bool,
        seen_at -> BigInt,
        profile -> Text,
        profile_revision -> BigInt,
    }
}

table! {
    searches (tenant, shopper, made_at) {
        tenant -> Text,
        shopper -> Text,
        made_at -> BigInt,
        query_digest -> BigInt,
        first_choice -> BigInt,
        last_choice -> BigInt,
        choices -> Binary,
    }
}

table! {
    carts (tenant, shopper) {
        tenant -> Text,
        shopper -> Text,
        body -> Text,
    }
}

table! {
    checkouts (tenant, shopper, id) {
        tenant -> Text,
        shopper -> Text,
        id -> Text,
        source -> Text,
        state -> Text,
        revision -> BigInt,
        saved_at -> BigInt,
        body -> Text,
    }
}

table! {
    idempotency_keys (tenant, shopper, name) {
        tenant -> Text,
        shopper -> Text,
        name -> Text,
        request -> Text,
        used_at -> BigInt,
    }
}

table! {
    quotes (tenant, shopper, id) {
        tenant -> Text,
        shopper -> Text,
        id -> Text,
        expires_at -> BigInt,
        body -> Text,
        checkout -> Text,
    }
}

table! {
    orders (tenant, store, id) {
        tenant -> Text,
        store -> Text,
        id -> Text,
        number -> Nullable<BigInt>,
        reference -> Text,
        mirror -> Bool,
        status -> Text,
        created -> BigInt,
        email -> Nullable<Text>,
        customer -> Nullable<Text>,
        tracking -> Nullable<Text>,
        body -> Text,
        quote -> Nullable<Text>,
        currency -> Nullable<Text>,
        shopper -> Nullable<Text>,
        export_state -> Nullable<Text>,
        export_progress -> Nullable<Text>,
        agreed -> Nullable<Text>,
    }
}

table! {
    reservations (tenant, order_number, stock_id) {
        tenant -> Text,
        order_number -> BigInt,
        stock_id -> BigInt,
        store -> Text,
        product -> BigInt,
        units -> Integer,
        since -> BigInt,
        last_count -> BigInt,
        unexplained_fall -> BigInt,
        is_with_store -> Bool,
        shipped_at -> Nullable<BigInt>,
        counted_at -> Nullable<BigInt>,
        guest -> Nullable<BigInt>,
        address -> Nullable<BigInt>,
    }
}

table! {
    jobs (tenant, store, kind, subject) {
        tenant -> Text,
        store -> Text,
        kind -> Text,
        subject -> Text,
        due_at -> BigInt,
        lease -> BigInt,
        leased_until -> BigInt,
        body -> Text,
    }
}

table! {
    order_counts (tenant, store, mirror, status) {
        tenant -> Text,
        store -> Text,
        mirror -> Bool,
        status -> Text,
        orders -> BigInt,
    }
}

table! {
    audit_log (id) {
        id -> BigInt,
        tenant -> Text,
        store -> Text,
        order_id -> Text,
        body -> Text,
    }
}

table! {
    refunds (tenant, id) {
        tenant -> Text,
        id -> Text,
        store -> Text,
        order_id -> Text,
        state -> Text,
        automatic -> Bool,
        customer -> Nullable<BigInt>,
        made_at -> BigInt,
        body -> Text,
    }
}

table! {
    escalations (tenant, id) {
        tenant -> Text,
        id -> Text,
        store -> Text,
        order_id -> Text,
        status -> Text,
        made_at -> BigInt,
        body -> Text,
    }
}

table! {
    missed_searches (tenant, store, text) {
        tenant -> Text,
        store -> Text,
        text -> Text,
        times -> BigInt,
        last_at -> BigInt,
    }
}

allow_tables_to_appear_in_same_query!(carts, checkouts, orders, refunds, searches, shoppers);
