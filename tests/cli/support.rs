//! A scratch directory to run the binary in, and what it printed.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_fishking");
/// Its answer is 22.
pub const SAMPLE: &str = include_str!("../../data/samples/1.in");
/// Its answer is 4.
pub const SMALL: &str = include_str!("../../data/samples/4.in");

/// Its answer is 5.
pub const FIVE: &str = "2 2 1\n1 1 0 1 5\n";

/// The words that start a program built for the target. Under QEMU they begin with the emulator.
fn launcher(program: &Path) -> Vec<String> {
    let emulator = std::env::var("FISHKING_TEST_EMULATOR").unwrap_or_default();
    emulator.split_whitespace().chain(program.to_str()).map(String::from).collect()
}

/// The words that start `tests/puppet.rs`.
pub fn puppet() -> Vec<String> {
    let path = Path::new(BINARY)
        .with_file_name("examples")
        .join(format!("puppet{}", std::env::consts::EXE_SUFFIX));
    assert!(path.exists(), "`cargo test` builds the puppet; so does `cargo build --examples`");
    // Under Wine, the path that Cargo gives has no drive.
    launcher(&std::path::absolute(path).unwrap())
}

/// Says that a test is skipped, where the harness cannot hide it.
pub fn skip(what: &str, reason: &str) {
    std::io::stderr().write_all(format!("\nskipped: {what}, since {reason}\n").as_bytes()).unwrap();
}

/// Whether the test must be skipped because it needs the real kernel.
#[cfg(unix)]
pub fn skips_under_qemu(what: &str, reason: &str) -> bool {
    let is_emulated = std::env::var_os("FISHKING_TEST_EMULATOR").is_some();
    if is_emulated {
        skip(what, reason);
    }
    is_emulated
}

/// Whether a test that only computes must be skipped, as it would take minutes.
pub fn skips_where_emulated(what: &str) -> bool {
    let is_emulated = std::env::var_os("FISHKING_TEST_CROSS").is_some();
    if is_emulated {
        skip(what, "it is too slow under QEMU or Wine");
    }
    is_emulated
}

/// Tests write paths with `/` on every system.
pub fn with_slashes(text: &str) -> String {
    if cfg!(windows) {
        text.replace("\\u{", "\0").replace('\\', "/").replace('\0', "\\u{")
    } else {
        text.into()
    }
}

/// No test takes nearly so long, even under an emulator.
const DEADLINE: Duration = Duration::from_secs(900);

/// A temporary folder in which a test runs the binary.
pub struct Sandbox {
    folder: tempfile::TempDir,
    /// Dropping this cancels the deadline.
    _watchdog: mpsc::Sender<()>,
}

/// Ends the whole run if a test hangs, whatever it is waiting for.
fn watchdog() -> mpsc::Sender<()> {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        if receiver.recv_timeout(DEADLINE) == Err(mpsc::RecvTimeoutError::Timeout) {
            let _ = writeln!(std::io::stderr(), "\n{test} has passed its deadline");
            std::process::exit(101);
        }
    });
    sender
}

impl Sandbox {
    pub fn new() -> Self {
        Sandbox { folder: tempfile::tempdir().unwrap(), _watchdog: watchdog() }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Makes a zip of these names and texts.
    pub fn zip(&self, name: &str, members: &[(&str, &str)]) {
        let mut zip = zip::ZipWriter::new(fs::File::create(self.path(name)).unwrap());
        for (name, text) in members {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Every file below a folder, sorted. That includes hidden ones, but not the undo.
    pub fn files(&self, folder: &str) -> Vec<String> {
        fn visit(path: &Path, root: &Path, found: &mut Vec<String>) {
            match fs::read_dir(path) {
                Ok(children) => {
                    children.for_each(|child| visit(&child.unwrap().path(), root, found))
                }
                Err(_) => found
                    .push(path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/")),
            }
        }
        let mut found = Vec::new();
        visit(&self.path(folder), &self.path(folder), &mut found);
        found.retain(|name| !name.contains(".fishking-undo/"));
        found.sort();
        found
    }

    /// The name and text of each file in the undo zips at the top of a tree, sorted.
    pub fn undo(&self, top: &str) -> Vec<(String, String)> {
        let mut saved = Vec::new();
        for child in fs::read_dir(self.path(top).join(".fishking-undo")).into_iter().flatten() {
            let path = child.unwrap().path();
            if path.ends_with(".gitignore") {
                continue;
            }
            let mut zip = zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap();
            for index in 0..zip.len() {
                let member = zip.by_index(index).unwrap();
                let name = String::from_utf8_lossy(member.name_raw()).into_owned();
                saved.push((name, std::io::read_to_string(member).unwrap()));
            }
        }
        saved.sort();
        saved
    }

    /// The binary, with `line` split at spaces as its arguments. `PUPPET` stands for that program.
    pub fn command(&self, line: &str) -> Command {
        let mut words = launcher(Path::new(BINARY));
        for word in line.split_whitespace() {
            words.extend(if word == "PUPPET" { puppet() } else { vec![word.into()] });
        }
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.folder.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts the binary with default signal handlers. A background job starts with these signals
    /// ignored, and fishking would keep ignoring them.
    #[cfg(unix)]
    pub fn spawn_interruptible(&self, line: &str) -> std::process::Child {
        use std::os::unix::process::CommandExt;

        let mut command = self.command(line);
        // SAFETY: between the fork and the exec, this makes bare system calls and nothing else.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::signal(libc::SIGQUIT, libc::SIG_DFL);
                Ok(())
            })
        };
        command.spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    pub fn pipe(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        // A refusal may come before the input is read.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }

    /// A shell script, in which `fishking` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        let quoted = |words: Vec<String>| format!("'{}'", words.join("' '"));
        let script = script
            .replace("fishking", &quoted(launcher(Path::new(BINARY))))
            .replace("PUPPET", &quoted(puppet()));
        Command::new("sh")
            .args(["-c", &script])
            .current_dir(self.folder.path())
            .output()
            .unwrap()
            .into()
    }
}

/// The exit code and the output of one run.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) -> Self {
        assert_eq!(with_slashes(&self.stdout), stdout, "{self:#?}");
        self
    }

    /// Checks stderr.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(
            with_slashes(&self.stderr).contains(&with_slashes(part)),
            "no {part:?} in {self:#?}"
        );
        self
    }

    /// Checks stdout.
    #[track_caller]
    pub fn shows(self, part: &str) -> Self {
        assert!(with_slashes(&self.stdout).contains(part), "no {part:?} in {self:#?}");
        self
    }

    /// The results, without the warnings.
    pub fn json(&self) -> Vec<Value> {
        self.objects().filter(|object| object["type"] != "warning").collect()
    }

    pub fn objects(&self) -> impl Iterator<Item = Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap())
    }

    /// Each warning's kind and path.
    pub fn warnings(&self) -> Vec<String> {
        let text = |object: &Value, key| with_slashes(object[key].as_str().unwrap_or("-"));
        let warnings = self.objects().filter(|object| object["type"] == "warning");
        warnings
            .map(|object| format!("{} {}", text(&object, "kind"), text(&object, "path")))
            .collect()
    }

    /// Returns the values of one key, from every object that has it, separated by spaces.
    pub fn column(&self, key: &str) -> String {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), with_slashes);
        self.json()
            .iter()
            .filter_map(|object| object.get(key).map(plain))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// A case with this answer.
pub fn case_of(answer: usize) -> String {
    format!("2 2 1\n1 1 0 1 {answer}\n")
}

/// A board full of still sharks of size 1, so that its answer is its width.
pub fn still_board(rows: u32, cols: u32) -> String {
    let sharks =
        (0..rows * cols).map(|cell| format!("{} {} 0 1 1\n", cell / cols + 1, cell % cols + 1));
    format!("{rows} {cols} {}\n{}", rows * cols, sharks.collect::<String>())
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}
