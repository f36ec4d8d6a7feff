fn main() -> std::process::ExitCode {
    shopwright_shopper::run()
}
