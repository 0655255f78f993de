//! From a source file to a program that can be judged, in a temporary directory.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::java;
use super::languages::{Language, PYPY, Runtime};
use super::runner::{Ending, Program, RunLimits};
use crate::app::files::write::scratch::Directory;
use crate::app::files::{Entry, read};
use crate::app::report::{Fault, Result};
use crate::error::ErrorKind;
use crate::escape::escape;
use crate::parse::lenient;

/// A compiler can be made to run for ever too.
const BUILD_LIMITS: RunLimits =
    RunLimits { time: Duration::from_secs(30), memory_bytes: Some(4 << 30) };

#[derive(Clone, Copy)]
pub struct AskedLimits {
    /// What the user set. These stand as given, in place of a language's.
    pub time: Option<Duration>,
    pub megabytes: Option<u64>,
    /// The problem's own, from which a language's follow.
    pub base_time: Duration,
    pub base_megabytes: u64,
}

pub struct Build {
    pub language: &'static Language,
    /// The command that built it, as a user would type it.
    pub command: String,
    pub result: std::result::Result<Program, CompileError>,
    pub limits: RunLimits,
    _directory: Directory,
}

#[derive(Clone)]
pub struct CompileError {
    pub cause: String,
    /// The compiler's own words.
    pub output: String,
}

/// An error means that the source could not be read, or that its compiler is missing.
pub fn build(source: &Entry, language: &'static Language, asked: AskedLimits) -> Result<Build> {
    let tool = Tool::find(language).map_err(|error| error.in_file(&source.path))?;
    let language = if tool.name().to_lowercase().starts_with("pypy") { &PYPY } else { language };
    let text = as_utf8(&read::read_any(source)?, language);
    let runtime = language.runtime;
    let public_type = match runtime {
        Runtime::Jvm => java::public_type(&String::from_utf8_lossy(&text)),
        Runtime::Native | Runtime::Interpreter => None,
    };
    let stem = public_type.unwrap_or("Main".into());
    let directory = Directory::new()?;
    let file = format!("{stem}.{}", language.extensions[0]);
    let path = directory.path().join(&file);
    std::fs::write(&path, text).map_err(|cause| Fault::writing(&path, &cause))?;

    let commands = Commands { tool, file, directory: directory.path(), runtime };
    let stack = if cfg!(windows) { language.windows_stack } else { "" };
    let compiler = commands.program(&format!("{} {stack}", language.build), "");
    let run = compiler.run_tool(BUILD_LIMITS).map_err(|error| error.in_file(&source.path))?;
    let failure = |cause: &str| {
        let output =
            String::from_utf8_lossy(&[run.stderr.as_slice(), &run.stdout].concat()).into_owned();
        Err(CompileError { cause: cause.into(), output })
    };
    let result = match run.ending {
        Ending::Exited(status) if !status.success() => failure("it does not build"),
        Ending::Exited(_) if runtime != Runtime::Jvm => Ok(commands.program(language.run, "")),
        Ending::Exited(_) => match java::main_class(directory.path(), &stem) {
            Some(class) => Ok(commands.program(language.run, &class)),
            None => failure("no class has a `main` method"),
        },
        _ => failure("the compiler was stopped, as it took too much time or memory"),
    };
    let megabytes = asked.megabytes.unwrap_or(language.memory_limit_mb(asked.base_megabytes));
    let limits = RunLimits {
        time: asked.time.unwrap_or(language.time_limit(asked.base_time)),
        memory_bytes: Some(megabytes << 20),
    };
    // The flags that matter to an interpreted solution are those that it runs with.
    let command = match &result {
        Ok(program) if runtime == Runtime::Interpreter => commands.show(program),
        _ => commands.show(&compiler),
    };
    Ok(Build { language, command, result, limits, _directory: directory })
}

/// Compilers expect UTF-8, and Korean editors save CP949 or UTF-16.
fn as_utf8(bytes: &[u8], language: &Language) -> Vec<u8> {
    let text = lenient::to_utf8(bytes).unwrap_or_else(|_| bytes.to_vec());
    let declares_coding =
        |line: &[u8]| line.starts_with(b"#") && memchr::memmem::find(line, b"coding").is_some();
    let is_declared =
        language.name == "python" && text.split(|&byte| byte == b'\n').take(2).any(declares_coding);
    if is_declared || str::from_utf8(&text).is_ok() {
        return text;
    }
    encoding_rs::EUC_KR.decode_without_bom_handling(&text).0.into_owned().into_bytes()
}

/// A compiler or an interpreter, with any words that the user gave with it.
struct Tool {
    path: PathBuf,
    /// Those before the first flag, as in `ccache gcc`.
    words: Vec<OsString>,
    flags: Vec<OsString>,
}

impl Tool {
    fn find(language: &Language) -> Result<Tool> {
        let bare = |path: PathBuf| Tool {
            path: std::path::absolute(&path).unwrap_or(path),
            words: Vec::new(),
            flags: Vec::new(),
        };
        let missing = |cause: String| {
            Fault::new(ErrorKind::Start, format!("cannot build {}: {cause}", language.title))
        };
        let asked = language.variable.and_then(|name| {
            Some((name, std::env::var(name).ok().filter(|value| !value.trim().is_empty())?))
        });
        let Some((variable, value)) = asked else {
            let advice =
                language.variable.map_or(String::new(), |name| format!(", or set {name} to one"));
            let found = language.tools.iter().find_map(|name| which::which(name).ok());
            return found.map(bare).ok_or_else(|| {
                missing(format!("`{}` was not found; install it{advice}", language.tools[0]))
            });
        };
        // The whole value may be a path with spaces in it.
        if let Ok(path) = which::which(&value) {
            return Ok(bare(path));
        }
        let mut words: Vec<&str> = value.split_whitespace().collect();
        let name = words.remove(0);
        let path = which::which(name).map_err(|_| {
            missing(format!("`{}`, which {variable} names, was not found", escape(name)))
        })?;
        let flags = words.split_off(words.iter().take_while(|word| !word.starts_with('-')).count());
        let owned = |words: Vec<&str>| words.into_iter().map(OsString::from).collect();
        Ok(Tool { words: owned(words), flags: owned(flags), ..bare(path) })
    }

    fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Fills in the placeholders of a language's commands.
struct Commands<'a> {
    tool: Tool,
    file: String,
    directory: &'a Path,
    runtime: Runtime,
}

impl Commands<'_> {
    /// A compiler gets the user's flags last, so that they override ours. An interpreter gets them
    /// first.
    fn program(&self, template: &str, class: &str) -> Program {
        let is_interpreter = self.runtime == Runtime::Interpreter;
        let built = format!("Main{}", std::env::consts::EXE_SUFFIX);
        let mut words: Vec<OsString> = Vec::new();
        for word in template.split_whitespace() {
            match word {
                "TOOL" => {
                    words.push(self.tool.path.clone().into());
                    words.extend_from_slice(&self.tool.words);
                    if is_interpreter {
                        words.extend_from_slice(&self.tool.flags);
                    }
                }
                "SOURCE" => words.push(self.file.clone().into()),
                "PROGRAM" if words.is_empty() => words.push(self.directory.join(&built).into()),
                "PROGRAM" => words.push(built.clone().into()),
                "CLASS" => words.push(class.into()),
                "JVM" => {
                    let beside_compiler = which::which(self.tool.path.with_file_name("java"));
                    words.push(beside_compiler.unwrap_or("java".into()).into());
                }
                _ => words.push(word.into()),
            }
        }
        if !is_interpreter && template.starts_with("TOOL") {
            words.extend_from_slice(&self.tool.flags);
        }
        // In the C locale, Java cannot open a class whose name is in Hangul.
        let environment = if self.runtime == Runtime::Jvm && cfg!(target_os = "linux") {
            vec![("LC_ALL", "C.UTF-8")]
        } else {
            Vec::new()
        };
        Program {
            executable: words.remove(0),
            arguments: words,
            directory: Some(self.directory.to_owned()),
            environment,
        }
    }

    fn show(&self, program: &Program) -> String {
        let mut shown =
            Path::new(&program.executable).file_name().unwrap_or_default().to_os_string();
        for argument in &program.arguments {
            shown.extend([" ".as_ref(), argument.as_os_str()]);
        }
        escape(&shown.to_string_lossy()).into_owned()
    }
}
