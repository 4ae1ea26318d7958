//! The `aotscope` command.

/// Decoding profiles makes many small allocations, which suits it.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    aotscope::cli::main()
}
