//! The `aotscope` command.

fn main() -> std::process::ExitCode {
    aotscope::cli::main()
}
