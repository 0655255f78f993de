//! Builds a source file into a program that can be judged, in a temporary directory.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::java;
use super::languages::{self, Language, Runtime};
use super::process::isolation::Isolation;
use super::process::{Ending, Program, RunLimits};
use super::source::Source;
use super::toolchain::Toolchain;
use crate::console::report::{CommandError, Result};
use crate::files::write::scratch::Directory;
use crate::solver::escape::escape;

/// A build needs limits too, because a source file can make a compiler run for ever.
const BUILD_LIMITS: RunLimits =
    RunLimits { time: Duration::from_secs(30), memory_bytes: Some(4 << 30), reads_peak: false };

/// The most that a build, or one run, may write in its folder.
const MAX_BUILD_BYTES: u64 = 256 << 20;
pub const MAX_RUN_BYTES: u64 = 64 << 20;

/// This jar starts a Java class whose name might be garbled as a command-line argument.
const STARTER: &str = ".starter.jar";

/// The limits that a solution is asked to run under, before any allowance for its language.
#[derive(Clone, Copy)]
pub struct AskedLimits {
    /// The limits that the user set. They apply exactly as given, instead of a language's.
    pub time: Option<Duration>,
    pub megabytes: Option<u64>,
    /// The problem's own limits, from which a language's are derived.
    pub base_time: Duration,
    pub base_megabytes: u64,
}

impl AskedLimits {
    /// The limits of a problem, where the user has set none.
    pub fn of_problem(base_time: Duration, base_megabytes: u64) -> Self {
        AskedLimits { time: None, megabytes: None, base_time, base_megabytes }
    }
}

/// A solution after its build, which may have failed.
pub struct Build {
    pub language: &'static Language,
    /// The command that built it, as a user would type it.
    pub command: String,
    pub result: std::result::Result<Program, CompileError>,
    pub limits: RunLimits,
    pub parts: BuildParts,
    _directory: Directory,
}

/// What a build found out about how a solution is put together.
#[derive(Clone, Default)]
pub struct BuildParts {
    /// For Java, the class that has `main`, with its package.
    pub main_class: Option<String>,
    /// The companion files that had to be given to the compiler.
    pub other_units: Vec<PathBuf>,
}

/// The reason why a build failed.
#[derive(Clone)]
pub struct CompileError {
    pub cause: String,
    /// The compiler's own output.
    pub output: String,
}

/// Builds a solution. An `Err` means that the build's files could not be written, or that its
/// compiler could not be started.
pub fn build(source: &Source, tool: &Toolchain, asked: AskedLimits) -> Result<Build> {
    let language = tool.language;
    let directory = Directory::new()?;
    let public_type = match language.runtime {
        Runtime::Jvm => java::public_type(&String::from_utf8_lossy(&source.text)),
        Runtime::Native | Runtime::Interpreter => None,
    };
    // On Windows, Java's tools lose any character of an argument that the system's code page lacks.
    let can_name_the_file = |name: &String| name.len() < 200 && (name.is_ascii() || !cfg!(windows));
    let text = match &public_type {
        Some(name) if !can_name_the_file(name) => {
            java::without_public_type(&String::from_utf8_lossy(&source.text)).into_bytes()
        }
        _ => source.text.clone(),
    };
    let stem = public_type.filter(can_name_the_file).unwrap_or("Main".into());
    let file = source.folder.join(format!("{stem}.{}", language.extensions[0]));
    let mut commands = Commands { tool, stem, files: vec![file], directory: directory.path() };
    commands.write_sources(source, &text)?;

    // Other files may conflict with a solution that needs none of them, so it is built alone first.
    let mut result = commands.compile()?;
    let others = other_units(source, &commands.files[0]);
    if result.is_err() && !others.is_empty() {
        commands.files.extend(others);
        result = commands.compile()?;
    }
    let megabytes = asked.megabytes.unwrap_or(language.memory_limit_mb(asked.base_megabytes));
    let time = asked.time.unwrap_or(language.time_limit(asked.base_time));
    let limits = RunLimits::of_solution(time, Some(megabytes));
    // For an interpreted solution, the flags worth showing are those that it runs with.
    let is_interpreted = language.runtime == Runtime::Interpreter;
    let command = commands.show(if is_interpreted { language.run } else { language.build });
    let parts = BuildParts {
        main_class: java::main_class(directory.path(), &commands.stem),
        other_units: commands.files[1..].to_vec(),
    };
    Ok(Build { language, command, result, limits, parts, _directory: directory })
}

/// Returns the companion files that a compiler uses only if they are on its command line.
fn other_units(source: &Source, own_file: &Path) -> Vec<PathBuf> {
    let mut units = Vec::new();
    for companion in source.companions.iter().filter(|companion| companion.place != own_file) {
        // Each Java class may have its own `main`, but two in C would conflict.
        let would_clash = companion.is_program && source.language.runtime == Runtime::Native;
        if source.language.lists_sources && languages::is_source(&companion.place) && !would_clash {
            units.push(companion.place.clone());
        }
    }
    units
}

/// Returns the most informative line of a compiler's output.
fn first_error(output: &str) -> String {
    let mut lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_error =
        |line: &&str| ["error", "Error", "undefined"].iter().any(|key| line.contains(key));
    let line = lines.clone().find(is_error).or(lines.next()).unwrap_or("the compiler says nothing");
    escape(&line.chars().take(200).collect::<String>()).into_owned()
}

/// Fills in the placeholders of a language's commands.
struct Commands<'a> {
    tool: &'a Toolchain,
    /// The stem of the solution's own file, which is the first file that is compiled.
    stem: String,
    files: Vec<PathBuf>,
    directory: &'a Path,
}

impl Commands<'_> {
    fn write_sources(&self, source: &Source, text: &[u8]) -> Result<()> {
        let write = |place: &Path, bytes: &[u8]| {
            let path = self.directory.join(place);
            let made = fs::create_dir_all(path.parent().unwrap_or(self.directory));
            made.and_then(|()| fs::write(&path, bytes))
                .map_err(|cause| CommandError::writing(&path, &cause))
        };
        if let Some((place, text)) = source.language.extra_file {
            write(place.as_ref(), text.as_bytes())?;
        }
        for companion in &source.companions {
            write(&companion.place, &companion.text)?;
        }
        if let Some(stdin) = source.language.windows_stdin.filter(|_| cfg!(windows)) {
            let text = String::from_utf8_lossy(text);
            let text = text.replace("\"/dev/stdin\"", stdin).replace("'/dev/stdin'", stdin);
            return write(&self.files[0], text.as_bytes());
        }
        write(&self.files[0], text)
    }

    fn compile(&self) -> Result<std::result::Result<Program, CompileError>> {
        let language = self.tool.language;
        let stack = if cfg!(windows) { language.windows_stack } else { "" };
        let template = format!("{} {} {stack}", language.build, language.leniency);
        let words = self.words(&template, "".as_ref(), "");
        let run = self.program(words, Some(self.directory)).run_tool(BUILD_LIMITS)?;
        let output = String::from_utf8_lossy(&[run.stderr, run.stdout].concat()).into_owned();
        let failure = |cause: String| Ok(Err(CompileError { cause, output: output.clone() }));
        let class = match run.ending {
            Ending::Exited(status) if !status.success() => return failure(first_error(&output)),
            Ending::Exited(_) if language.runtime != Runtime::Jvm => String::new(),
            Ending::Exited(_) => match java::main_class(self.directory, &self.stem) {
                Some(class) => class,
                None => return failure("no class has a `main` method".into()),
            },
            _ => return failure("the compiler took too much time, memory or disk space".into()),
        };
        if !class.is_ascii() {
            let jar = self.directory.join(STARTER);
            java::write_starter(&jar, &class)
                .map_err(|cause| CommandError::writing(&jar, &cause))?;
        }
        // A linker in the sandbox may not change a file's mode itself.
        #[cfg(unix)]
        let _ = fs::set_permissions(
            self.directory.join(built_name()),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        );
        Ok(Ok(self.program(self.words(language.run, self.directory, &class), None)))
    }

    /// Builds a `Program` that runs in `folder`, or else in a new folder each time.
    fn program(&self, mut words: Vec<OsString>, folder: Option<&Path>) -> Program {
        let mut readable = self.tool.readable.clone();
        if let Some(readable) = &mut readable {
            readable.trees.push(self.directory.to_owned());
        }
        let isolation = Isolation {
            folder: folder.map(Path::to_owned),
            max_bytes: if folder.is_some() { MAX_BUILD_BYTES } else { MAX_RUN_BYTES },
            readable,
        };
        Program { executable: words.remove(0), arguments: words, isolation: Some(isolation) }
    }

    /// Expands a command's template. A compiler gets the user's flags last, so that they override
    /// ours, and an interpreter gets them first. `base` is the path from the command's folder to
    /// the build.
    fn words(&self, template: &str, base: &Path, class: &str) -> Vec<OsString> {
        let tool = self.tool;
        let is_interpreter = tool.language.runtime == Runtime::Interpreter;
        // A student's file name must never be mistaken for a flag.
        let path_of = |file: &PathBuf| match base.join(file) {
            path if path.to_string_lossy().starts_with(['-', '@']) => Path::new(".").join(path),
            path => path,
        };
        let mut words: Vec<OsString> = Vec::new();
        for word in template.split_whitespace() {
            match word {
                "TOOL" => {
                    words.push(tool.path.clone().into());
                    words.extend_from_slice(&tool.words);
                    if is_interpreter {
                        words.extend_from_slice(&tool.flags);
                    }
                }
                "SOURCE" => words.extend(self.files.iter().map(|file| path_of(file).into())),
                "PROGRAM" => words.push(base.join(built_name()).into()),
                "CLASSES" => words.push(base.into()),
                "CLASS" if class.is_ascii() => words.push(class.into()),
                "CLASS" => words.extend(["-jar".into(), base.join(STARTER).into()]),
                "JVM" => {
                    let beside_compiler = which::which(tool.path.with_file_name("java"));
                    words.push(beside_compiler.unwrap_or("java".into()).into());
                }
                _ => words.push(word.into()),
            }
        }
        if !is_interpreter && template.starts_with("TOOL") {
            words.extend_from_slice(&tool.flags);
        }
        words
    }

    fn show(&self, template: &str) -> String {
        let mut words = self.words(template, "".as_ref(), "");
        words[0] = self.tool.path.file_name().unwrap_or_default().to_owned();
        escape(&words.join(" ".as_ref()).to_string_lossy()).into_owned()
    }
}

fn built_name() -> String {
    format!("Main{}", std::env::consts::EXE_SUFFIX)
}
