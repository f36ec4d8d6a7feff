//! The core crates as a library, with a clock that the tests move.

#[path = "../postgres.rs"]
mod postgres;
mod shopping;
mod stock_model;
mod storage;
mod world;

use shopwright_storage::Location;

macro_rules! on_both {
    ($($module:ident::$case:ident),* $(,)?) => {
        mod on_sqlite {
            $(#[tokio::test(flavor = "multi_thread")]
            async fn $case() {
                let folder = tempfile::tempdir().unwrap();
                crate::$module::$case(&crate::Location::Sqlite(folder.path().join("test.db"))).await;
            })*
        }

        mod on_postgres {
            $(#[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs PostgreSQL"]
            async fn $case() {
                let server = crate::postgres::Postgres::start();
                crate::$module::$case(&crate::Location::Postgres(server.url())).await;
            })*
        }
    };
}

on_both!(
    storage::several_processes_may_migrate_at_once,
    storage::a_hidden_product_comes_back,
    storage::a_sieve_follows_the_stored_products,
    storage::tenants_share_nothing,
    storage::vectors_are_kept_per_model,
    storage::choices_resolve_across_pages_of_one_search,
    storage::an_order_commits_with_its_reservation_job_and_audit_entry,
    storage::a_failed_or_dropped_transaction_leaves_nothing_and_holds_no_lock,
    storage::locked_stock_is_never_oversold,
    storage::erasing_a_shopper_keeps_the_books_and_everyone_else,
    storage::pruning_takes_what_is_old_and_no_signed_in_shopper,
    storage::a_draft_is_not_on_sale_before_it_is_published,
    shopping::a_checkout_is_created_updated_quoted_and_completed,
    shopping::a_quote_expires_by_the_given_clock,
    shopping::a_sync_that_fails_midway_changes_nothing,
    shopping::a_pass_of_changes_keeps_the_rest,
    shopping::hidden_products_are_deleted_after_a_week,
);
