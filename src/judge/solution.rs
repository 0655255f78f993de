//! Works out what to judge: the one source file among the paths, or a command.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::console::report::{CommandError, Kind, Result, Sink, show_path};
use crate::files::find::{Given, locate};
use crate::runner::languages::{self, Language};
use crate::runner::process::Program;
use crate::runner::source::Source;

/// The program that `judge` was given.
pub enum Solution {
    Source(Source),
    Command(Program),
}

/// Removes the one source file from the paths and reads it, if there is one.
pub fn take_source(paths: &mut Vec<PathBuf>) -> Result<Option<Source>> {
    let sources: Vec<PathBuf>;
    (sources, *paths) = std::mem::take(paths)
        .into_iter()
        .partition(|path| languages::is_source(path) && !path.is_dir());
    if sources.len() > 1 {
        return Err(CommandError::usage(format!(
            "{} source files were given, but `judge` takes one; `fishking grade` takes many",
            sources.len()
        )));
    }
    let Some((language, path)) =
        sources.into_iter().find_map(|path| Some((Language::of(&path)?, path)))
    else {
        return Ok(None);
    };
    let (Given::File(entry) | Given::Folder(entry)) = locate(&path, &mut HashMap::new())?;
    Source::read(entry, language, path.parent().unwrap_or("".as_ref())).map(Some)
}

pub fn none_given() -> CommandError {
    CommandError::usage(format!(
        "name a source file ({}), give a COMMAND after `--`, or give a problem whose problem.toml \
         has a [[solution]]",
        languages::extensions()
    ))
}

/// Checks for the usual mistakes in a command after `--`.
pub fn check_command(program: &Program, sink: &dyn Sink) -> Result<()> {
    let path = Path::new(&program.executable);
    let name = show_path(path);
    let refuse = |cause: String| Err(CommandError::new(Kind::START, cause));
    let is_program = |path: &Path| which::which(path).is_ok();
    let first_word = program.executable.to_str().and_then(|text| text.split_once(' '));
    if !is_program(path) && first_word.is_some_and(|(word, _)| is_program(word.as_ref())) {
        return refuse(format!(
            "cannot start `{name}`: it is taken as one word; write the command without quotes"
        ));
    } else if !is_program(path) && path.is_dir() {
        return refuse(format!(
            "cannot start `{name}`: it is a directory; `fishking grade {name}` judges the \
             source files in it"
        ));
    } else if !is_program(path) && languages::is_source(path) {
        return refuse(format!(
            "cannot start `{name}`: it is a source file; leave out the `--` to build and judge it"
        ));
    } else if !is_program(path) && is_program(&Path::new(".").join(path)) {
        return refuse(format!(
            "cannot start `{name}`: it is not on the PATH; write `./{name}` for the one here"
        ));
    }
    let is_sibling = |argument: &OsString| {
        Path::new(argument).parent() == path.parent() && is_program(argument.as_ref())
    };
    if path.components().count() > 1
        && !program.arguments.is_empty()
        && program.arguments.iter().all(is_sibling)
    {
        let message = format!(
            "only `{name}` is judged, and the other programs are its arguments; `fishking grade` \
             judges many source files"
        );
        sink.warn(Kind::EXTRA_PROGRAMS, &message);
    }
    Ok(())
}
