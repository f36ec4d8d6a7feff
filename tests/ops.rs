fn main() -> std::process::ExitCode {
    shopwright_ops::run()
}
