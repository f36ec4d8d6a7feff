//! A private PostgreSQL, reached through a socket in a temporary folder.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

pub struct Postgres {
    pub folder: TempDir,
}

impl Postgres {
    pub fn start() -> Self {
        let server = Self { folder: TempDir::new().unwrap() };
        if rustix::process::geteuid().is_root() {
            assert!(
                Command::new("chown")
                    .arg("nobody")
                    .arg(server.folder.path())
                    .status()
                    .unwrap()
                    .success()
            );
        }
        run(server.command("initdb").args([
            "--username=shop",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ]));
        server.control("start", "");
        server
    }

    /// Runs `pg_ctl`, with more `options` for the server.
    pub fn control(&self, action: &str, options: &str) {
        let options =
            format!("-c listen_addresses='' -k {} {options}", self.folder.path().display());
        run(self.command("pg_ctl").args([
            action,
            "--mode=immediate",
            "--wait",
            "--log=log",
            "-o",
            &options,
        ]));
    }

    pub fn url(&self) -> String {
        format!("postgres:///postgres?user=shop&host={}", self.folder.path().display())
    }

    /// PostgreSQL refuses to run as root.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(programs().join(program));
        if rustix::process::geteuid().is_root() {
            command = Command::new("runuser");
            command.args(["-u", "nobody", "--"]).arg(programs().join(program));
        }
        command.current_dir(self.folder.path()).args(["-D", "data"]);
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl").args(["stop", "--mode=immediate"]).output();
    }
}

/// Debian keeps them off the PATH.
pub fn programs() -> PathBuf {
    let versions = Path::new("/usr/lib/postgresql").read_dir().into_iter().flatten().flatten();
    let mut folders = versions.map(|version| version.path().join("bin"));
    folders.find(|folder| folder.join("initdb").exists()).unwrap_or_default()
}

pub fn run(command: &mut Command) {
    let output = command.output().expect("PostgreSQL's server programs are installed");
    assert!(output.status.success(), "{command:?}: {output:?}");
}
