//! The exported suite, on each store.

macro_rules! suites {
    ($($name:ident: $backend:ident),+) => {$(
        mod $name {
            use agentic_testkit::conformance::Fixture;
            use agentic_tests::{Backend, Database};

            async fn with_fixture(case: impl AsyncFnOnce(Fixture)) {
                let database = Database::new(Backend::$backend).await;
                case(Fixture::new(database.store.clone(), database.clock.clone()).await).await;
            }

            agentic_testkit::store_conformance!(with_fixture);
        }
    )+};
}

suites!(memory: Memory, sqlite: Sqlite, postgres: Postgres);
