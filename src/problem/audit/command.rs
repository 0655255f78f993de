//! The flags of `fishking audit`, and its entry point.

use clap::Args;

use super::Audit;
use super::print::{print_coverage, print_finding, print_pick};
use crate::batch::flags::MappingFlags;
use crate::batch::solving::Solver;
use crate::console::Console;
use crate::console::flags::ThreadFlags;
use crate::console::report::{CommandError, Result};
use crate::files::flags::InputFlags;
use crate::problem::{find_inputs, limits_of};
use crate::solver::escape::counted;

/// Find the known mistakes that a test set would not catch
///
/// It runs a solution with each known mistake on the tests. It lists the mistakes that no test
/// exposes, each with a case of the suite that would, and then exits 1. A clean audit covers only
/// the known mistakes. For a problem's folder, it also reports on each subtask's own tests.
#[derive(Args)]
#[command(after_help = "\
Examples:
  fishking audit tests
  fishking audit tests --pick | fishking export --files-from - --judge dmoj -o fishing.zip")]
pub struct AuditCommand {
    #[command(flatten)]
    inputs: InputFlags,
    /// Print the paths of a few tests that expose as many mistakes as the whole set does
    #[arg(long)]
    pick: bool,
    #[command(flatten)]
    mapping: MappingFlags,
    #[command(flatten)]
    threads: ThreadFlags,
}

impl AuditCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.threads.start()?;
        if self.inputs.is_empty() {
            return Err(CommandError::usage("audit needs files, directories or zips of tests"));
        }
        let (inputs, problem) = find_inputs(&self.inputs.selection(console)?, console)?;
        let solver = Solver { limits: limits_of(problem.as_ref()), ..self.mapping.solver() };
        let audit = Audit::run(&inputs, solver, console)?;
        let coverage = problem.as_ref().map(|problem| audit.coverage(problem));
        let mut findings = audit.findings();
        if let Some(groups) = &coverage {
            findings.retain(|finding| finding.can_show_in(groups));
        }
        let exposed = findings.iter().filter(|finding| finding.caught_by.is_some()).count();
        let mut more =
            format!(", {exposed} of {} exposed", counted(findings.len(), "known mistake"));
        let mut has_gap = exposed < findings.len();
        if self.pick {
            let picked = audit.pick();
            more += &format!(" by {}", counted(picked.len(), "picked test"));
            for input in picked {
                print_pick(console, &input.path);
            }
        } else {
            for finding in &findings {
                print_finding(console, finding);
            }
            for coverage in coverage.iter().flatten() {
                print_coverage(console, coverage);
                if !coverage.missed.is_empty() {
                    has_gap = true;
                    more +=
                        &format!(", but {} lets {} through", coverage.group, coverage.missed.len());
                }
            }
        }
        console.closing_line(inputs.len(), "file", &more);
        if !self.pick && has_gap {
            console.count_failure(true);
        }
        Ok(())
    }
}
