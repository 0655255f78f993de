//! The command line: parses the arguments, and runs the chosen command.

mod manual;
mod signals;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};

use crate::answers::check::command::CheckCommand;
use crate::answers::solve::command::SolveCommand;
use crate::answers::validate::command::ValidateCommand;
use crate::bench::command::BenchCommand;
use crate::console::flags::OutputFlags;
use crate::console::report::{CommandError, Result, Sink, shell_word};
use crate::console::system::within_memory;
use crate::console::{Console, Format};
use crate::generate::command::GenerateCommand;
use crate::judge::command::JudgeCommand;
use crate::judge::grade::command::GradeCommand;
use crate::problem::audit::command::AuditCommand;
use crate::problem::export::command::ExportCommand;
use crate::problem::init::command::InitCommand;
use crate::solver::hardware::memory::keep_freed_memory;
use crate::trace::command::TraceCommand;

/// Solve Baekjoon 17143 (낚시왕) in bulk, make a judge's files, benchmark a machine
///
/// With no command, it solves the case on standard input, as a submission would.
#[derive(Parser)]
#[command(name = "fishking", version, max_term_width = 100, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    reporting: OutputFlags,
}

const EXAMPLES: &str = "\
Exit codes:
  0    Success
  1    The data or the judged program is at fault
  2    Wrong usage, or a file could not be read or written
  130  Interrupted

Examples:
  fishking < case.in
  fishking solve tests --write
  fishking init fishing
  fishking bench
  fishking judge solution.cpp";

#[derive(Subcommand)]
enum Command {
    Solve(SolveCommand),
    Check(CheckCommand),
    Validate(ValidateCommand),
    #[command(name = "gen")]
    Generate(GenerateCommand),
    Init(InitCommand),
    Export(ExportCommand),
    Audit(AuditCommand),
    Bench(BenchCommand),
    Judge(JudgeCommand),
    Grade(GradeCommand),
    Trace(TraceCommand),
    Completions(manual::Completions),
    Man(manual::Manual),
}

/// Runs the whole program. It is public only so that `main.rs` can call it.
pub fn run_command_line() -> ExitCode {
    ExitCode::from(run_arguments(std::env::args_os()))
}

/// Runs the program, and returns its exit code. A process can call this only once.
pub fn run_arguments(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let CommandLine { command, reporting } =
        CommandLine::try_parse_from(arguments).unwrap_or_else(|error| suggest_solve(error).exit());
    let console = Console::start(reporting.format, reporting.quiet);
    signals::install(Arc::clone(&console));
    keep_freed_memory();
    let _ = env_logger::Builder::from_default_env().format_target(false).try_init();
    if let Err(error) = within_memory(|| run(command.as_ref(), &console)) {
        console.error(&error);
    }
    match command {
        Some(Command::Validate(validate)) => validate.exit_code(console.finish()),
        _ => console.finish(),
    }
}

/// Adds a tip to the error for `fishking input.txt`, where a path was given instead of a command.
fn suggest_solve(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
        && (word.contains(['.', '/', '\\']) || Path::new(word).exists())
    {
        let tip = format!("to solve it, run `fishking solve {}`", shell_word(word.as_ref()));
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn run(command: Option<&Command>, console: &Console) -> Result<()> {
    let has_csv = matches!(command, None | Some(Command::Solve(_) | Command::Check(_)));
    if console.format == Format::Csv && !has_csv {
        return Err(CommandError::usage(
            "only `solve` and `check` print CSV; `grade` writes it with --csv FILE",
        ));
    }
    match command {
        None if std::io::stdin().is_terminal() => {
            console.print(format_args!(
                "{}",
                CommandLine::command().render_help().to_string().trim_end()
            ));
            Ok(())
        }
        None => SolveCommand::default().run(console),
        Some(Command::Solve(solve)) => solve.run(console),
        Some(Command::Generate(generate)) => generate.run(console),
        Some(Command::Check(check)) => check.run(console),
        Some(Command::Validate(validate)) => validate.run(console),
        Some(Command::Init(init)) => init.run(console),
        Some(Command::Export(export)) => export.run(console),
        Some(Command::Judge(judge)) => judge.run(console),
        Some(Command::Grade(grade)) => grade.run(console),
        Some(Command::Audit(audit)) => audit.run(console),
        Some(Command::Trace(trace)) => trace.run(console),
        Some(Command::Completions(completions)) => {
            completions.run(console, CommandLine::command());
            Ok(())
        }
        Some(Command::Man(manual)) => manual.run(console, CommandLine::command()),
        Some(Command::Bench(bench)) => bench.run(console),
    }
}
