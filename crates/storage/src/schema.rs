//! The tables of `migrations/`, as diesel sees them.

use diesel::{allow_tables_to_appear_in_same_query, table};

table! {
    tenants (id) {
        id -> Text,
        secret -> Binary,
        last_order -> BigInt,
        stock_revision -> BigInt,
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
        catalog_version -> BigInt,
        unindexed -> Bool,
        sync_state -> Text,
    }
}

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
    stock_keys (tenant, store, id) {
        tenant -> Text,
        store -> Text,
        id -> BigInt,
        least_stock -> Nullable<BigInt>,
        words -> Text,
    }
}

table! {
    vectors (tenant, model, text_digest) {
        tenant -> Text,
        model -> Text,
        text_digest -> BigInt,
        vector -> Binary,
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
    carts (tenant, shopper, basket) {
        tenant -> Text,
        shopper -> Text,
        basket -> Text,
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
    }
}

table! {
    orders (tenant, number) {
        tenant -> Text,
        number -> BigInt,
        store -> Text,
        currency -> Text,
        quote -> Text,
        shopper -> Nullable<Text>,
        placed_at -> BigInt,
        body -> Text,
    }
}

table! {
    reservations (tenant, variant, order_number) {
        tenant -> Text,
        variant -> BigInt,
        order_number -> BigInt,
        store -> Text,
        quantity -> Integer,
        counted_at -> BigInt,
        ended -> Bool,
    }
}

table! {
    export_jobs (tenant, order_number) {
        tenant -> Text,
        order_number -> BigInt,
        store -> Text,
        state -> Text,
        due_at -> Nullable<BigInt>,
        lease -> BigInt,
        leased_until -> BigInt,
        body -> Text,
    }
}

table! {
    order_records (tenant, store, id) {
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

allow_tables_to_appear_in_same_query!(
    refunds,
    carts,
    orders,
    export_jobs,
    order_records,
    searches,
    shoppers
);
