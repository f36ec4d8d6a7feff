//! The shopper server's executable.

fn main() -> std::process::ExitCode {
    shopwright_shopper::run()
}
