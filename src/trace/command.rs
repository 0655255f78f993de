//! The flags of `fishking trace`, and its entry point.

use std::path::PathBuf;

use clap::Args;

use super::json::print_seconds;
use super::text::{self, Style};
use super::{EVERY_SECOND, source, svg};
use crate::console::flags::output_path;
use crate::console::report::{CommandError, Kind, Result, Sink};
use crate::console::{Console, system};
use crate::files::flags::FilterFlags;
use crate::files::write::output::{OutputFile, OutputKind};
use crate::generate::span_within;
use crate::solver::case::Case;
use crate::solver::case::limits::Span;
use crate::solver::escape::counted;

/// Show what happens in each second of a case
///
/// It draws the board, the angler, the catch, who ate whom and the running total, using the
/// reference engine. If the board is too large to draw, only the events are listed.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking trace case.in --svg case.svg
  fishking trace case.in --seconds 2..3")]
pub struct TraceCommand {
    /// The input, the name of a suite case, or `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Show only these seconds
    #[arg(long, value_name = "A..B", value_parser = span_within(EVERY_SECOND))]
    seconds: Option<Span>,
    /// Also draw an image, with a frame for each second
    #[arg(long, value_name = "FILE.svg", value_parser = output_path())]
    svg: Option<PathBuf>,
    #[command(flatten)]
    filters: FilterFlags,
}

impl TraceCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        // Without a pool, the listing would start rayon's global one, which panics if it cannot.
        system::join_pool(1)?;
        let (cases, file) =
            source::cases(&self.filters.selection(std::slice::from_ref(&self.file)), console)?;
        let wanted = self.seconds.unwrap_or(EVERY_SECOND);
        let longest = cases.iter().map(Case::cols).max().unwrap_or(0);
        if wanted.low > longest {
            let length = counted(longest as usize, "second");
            return Err(CommandError::usage(format!(
                "--seconds starts at {}, but the case ends after {length}",
                wanted.low
            )));
        }
        let numbered: Vec<(usize, &Case)> = (1..).zip(&cases).collect();
        if let Some(path) = &self.svg {
            OutputFile::new(path, OutputKind::Svg, [file.as_path()])?
                .write(svg::draw(&numbered, wanted).as_bytes())?;
            if !cases.iter().all(|case| svg::fits(case.board())) {
                let message = format!(
                    "a board with a side over {} is too large to draw, so the image has its events \
                     alone",
                    svg::LONGEST_SIDE
                );
                console.warn(Kind::TOO_LARGE_TO_DRAW, &message);
            }
        }
        for (number, case) in numbered {
            if console.is_json() {
                print_seconds(console, case, number, wanted);
                continue;
            }
            if cases.len() > 1 {
                console.print(format_args!("{}Case {number}", if number > 1 { "\n" } else { "" }));
            }
            let style = Style { width: console.width(), skips_quiet_seconds: false };
            console.print_lines(text::lines(case, wanted, style));
        }
        Ok(())
    }
}
