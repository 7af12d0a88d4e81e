use std::process::ExitCode;

use tilewall_pixels::decode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == decode::CHILD_ARG) {
        return decode::child_main();
    }
    tilewall::cli::main()
}
