//! One suite for both databases.

#[path = "../postgres.rs"]
mod postgres;
mod suite;

use shopwright_storage::Location;

macro_rules! on_both {
    ($($case:ident),* $(,)?) => {
        mod on_sqlite {
            $(#[tokio::test(flavor = "multi_thread")]
            async fn $case() {
                let folder = tempfile::tempdir().unwrap();
                crate::suite::$case(&crate::Location::Sqlite(folder.path().join("test.db"))).await;
            })*
        }

        mod on_postgres {
            $(#[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs PostgreSQL"]
            async fn $case() {
                let server = crate::postgres::Postgres::start();
                crate::suite::$case(&crate::Location::Postgres(server.url())).await;
            })*
        }
    };
}

on_both!(
    several_processes_may_migrate_at_once,
    a_hidden_product_comes_back,
    a_sieve_follows_the_stored_products,
    tenants_share_nothing,
    vectors_are_kept_per_model,
    choices_resolve_across_pages_of_one_search,
    an_order_commits_with_its_reservation_job_and_audit_entry,
    a_failed_or_dropped_transaction_leaves_nothing_and_holds_no_lock,
    locked_stock_is_never_oversold,
    erasing_a_shopper_keeps_the_books_and_everyone_else,
    pruning_takes_what_is_old_and_no_signed_in_shopper,
);
