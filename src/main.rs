fn main() -> std::process::ExitCode {
    vkmarble::cli::run()
}
