//! SQL for the tests' PostgreSQL.

use std::process::Command;

use crate::postgres::{Postgres, programs};

impl Postgres {
    /// Runs `script`, and says whether all of it succeeded.
    pub fn execute(&self, script: &str) -> bool {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, script).unwrap();
        let mut psql = Command::new(programs().join("psql"));
        psql.args([&self.url(), "--set=ON_ERROR_STOP=1", "--file"]).arg(file.path());
        psql.output().unwrap().status.success()
    }
}
