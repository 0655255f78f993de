//! The commands `completions` and `man`.

use std::io;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::console::Console;
use crate::console::report::{CommandError, Kind, Result};

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "\
Example:
  fishking completions bash > ~/.local/share/bash-completion/completions/fishking")]
pub struct Completions {
    /// Which shell
    shell: Shell,
}

impl Completions {
    pub fn run(&self, console: &Console, mut command_line: Command) {
        // The generator panics on a write error, which a buffer cannot have.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command_line, "fishking", &mut script);
        console.print_bytes(&script);
    }
}

/// Print the man page
#[derive(Args)]
#[command(after_help = "\
Example:
  fishking man | man -l -")]
pub struct Manual {}

impl Manual {
    pub fn run(&self, console: &Console, command_line: Command) -> Result<()> {
        let page = render(command_line)
            .map_err(|cause| CommandError::new(Kind::WRITE, cause.to_string()))?;
        console.print_bytes(page.as_bytes());
        Ok(())
    }
}

type Section = fn(&Man, &mut dyn io::Write) -> io::Result<()>;

/// Renders a single man page, with a section for each command instead of links to separate pages.
fn render(command_line: Command) -> io::Result<String> {
    let mut command_line = command_line.disable_help_subcommand(true);
    command_line.build();
    let sections = |command: &Command, sections: &[Section]| {
        let man = Man::new(command.clone());
        let mut roff = Vec::new();
        sections.iter().try_for_each(|section| section(&man, &mut roff))?;
        io::Result::Ok(String::from_utf8_lossy(&roff).into_owned())
    };
    let body: [Section; 3] = [
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ];
    let examples = |command: &Command| {
        let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        format!(".PP\n.nf\n{}\n.fi\n", text.replace('-', "\\-"))
    };
    let mut page = sections(&command_line, &[Man::render_title, Man::render_name_section])?;
    page += &(sections(&command_line, &body)? + &examples(&command_line));
    for command in command_line.get_subcommands() {
        page += &format!(".SH \"FISHKING {}\"\n", command.get_name().to_uppercase());
        page += &(sections(command, &body)?.replace("\n.SH ", "\n.SS ") + &examples(command));
    }
    Ok(page)
}
