//! The ops server's executable.

fn main() -> std::process::ExitCode {
    shopwright_ops::run()
}
