//! The `fishking` command.

fn main() -> std::process::ExitCode {
    fishking::run_command_line()
}
