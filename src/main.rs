/// It serves SQLite too. With the C library's own, a burst takes a tenth more CPU.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    uketori::cli::main()
}
