//! The table of languages: how Baekjoon builds and runs each one, and what limits it gets.

use std::path::Path;
use std::time::Duration;

/// One language. In its commands, `TOOL` is the compiler or interpreter, `SOURCE` is the source
/// file, and `PROGRAM` is what is built. `JVM` is the `java` that belongs to the compiler,
/// `CLASSES` is the folder of Java's classes, and `CLASS` is the main class.
pub struct Language {
    /// The name that JSON output uses.
    pub name: &'static str,
    pub title: &'static str,
    pub runtime: Runtime,
    pub extensions: &'static [&'static str],
    /// The compiler or interpreter: the first of these that is installed, unless `variable` names
    /// one.
    pub tools: &'static [&'static str],
    pub variable: Option<&'static str>,
    /// The extensions of the other files that a solution may use.
    pub companions: &'static [&'static str],
    /// Whether the compiler must be given every source file on its command line.
    pub lists_sources: bool,
    /// An extra file for the build's folder, as its path and its text.
    pub extra_file: Option<(&'static str, &'static str)>,
    /// The text that replaces `/dev/stdin` in a source on Windows, where that path does not exist.
    pub windows_stdin: Option<&'static str>,
    /// Whether a tool of this name is usually a version manager's shim, wherever it is installed.
    pub is_shimmed: bool,
    /// The arguments that make a version manager's shim print the path of the real tool.
    pub locate: &'static [&'static str],
    /// A program that any working toolchain can build and run.
    pub trial: &'static str,
    pub build: &'static str,
    /// The flags that make a newer compiler, or Apple's, accept what Baekjoon's gcc 10 accepts.
    pub leniency: &'static str,
    /// The extra flags of a Windows build, where the stack's size is fixed when a program is
    /// linked.
    pub windows_stack: &'static str,
    pub run: &'static str,
    pub time: LimitRule,
    pub megabytes: LimitRule,
}

/// What runs a solution once it is built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runtime {
    Native,
    Jvm,
    Interpreter,
}

/// A language's limit, which is the problem's limit × `factor` + `extra`.
#[derive(Clone, Copy)]
pub struct LimitRule {
    factor: u64,
    extra: u64,
}

const fn times(factor: u64, extra: u64) -> LimitRule {
    LimitRule { factor, extra }
}

const C: Language = Language {
    name: "c",
    title: "C",
    runtime: Runtime::Native,
    extensions: &["c"],
    tools: &["gcc", "cc", "clang"],
    variable: Some("CC"),
    companions: &["h", "c", "hpp", "hh", "hxx", "inc", "cpp", "cc", "cxx", "c++"],
    lists_sources: true,
    extra_file: None,
    windows_stdin: None,
    is_shimmed: false,
    locate: &[],
    trial: "#include <stdio.h>\nint main(void) { return 0; }\n",
    build: "TOOL SOURCE -o PROGRAM -O2 -std=gnu11 -DONLINE_JUDGE -DBOJ -lm",
    leniency: "-w -fpermissive -Wno-implicit-function-declaration -Wno-implicit-int \
               -Wno-int-conversion -Wno-incompatible-pointer-types -Wno-return-type",
    windows_stack: "-Wl,--stack,536870912",
    run: "PROGRAM",
    time: times(1, 0),
    megabytes: times(1, 0),
};

const PYTHON: Language = Language {
    name: "python",
    title: "Python",
    runtime: Runtime::Interpreter,
    extensions: &["py"],
    tools: if cfg!(windows) { &["py", "python", "python3"] } else { &["python3", "python"] },
    variable: Some("PYTHON"),
    companions: &["py"],
    lists_sources: false,
    locate: &["-c", "import sys; print(sys.executable)"],
    trial: "\n",
    build: "TOOL -m py_compile SOURCE",
    leniency: "",
    windows_stack: "",
    run: "TOOL SOURCE",
    time: times(3, 2),
    megabytes: times(2, 32),
    ..C
};

/// This replaces `PYTHON` if its tool turns out to be PyPy.
pub const PYPY: Language = Language { title: "PyPy", megabytes: times(2, 128), ..PYTHON };

pub const LANGUAGES: [Language; 6] = [
    C,
    Language {
        name: "cpp",
        title: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        tools: &["g++", "c++", "clang++"],
        variable: Some("CXX"),
        extra_file: Some((".fallback/bits/stdc++.h", include_str!("stdc++.h"))),
        build: "TOOL SOURCE -o PROGRAM -O2 -std=gnu++17 -DONLINE_JUDGE -DBOJ -lm",
        leniency: "-w -Wno-c++11-narrowing -Wno-register -include cstdint -include limits \
                   -idirafter .fallback",
        ..C
    },
    Language {
        name: "java",
        title: "Java",
        runtime: Runtime::Jvm,
        extensions: &["java"],
        tools: &["javac"],
        variable: None,
        companions: &["java"],
        locate: &["-J-XshowSettings:properties", "-version"],
        trial: "class Main { public static void main(String[] arguments) {} }\n",
        // With a source path that does not exist, javac compiles only the files that it is given.
        build: "TOOL -encoding UTF-8 -sourcepath .none -d . SOURCE",
        leniency: "",
        windows_stack: "",
        run: "JVM -Xmx1920m -Xss512m -XX:+UseSerialGC -XX:-UsePerfData \
              -Dfile.encoding=UTF-8 -DONLINE_JUDGE=1 -DBOJ=1 -cp CLASSES CLASS",
        time: times(2, 1),
        megabytes: times(2, 16),
        ..C
    },
    PYTHON,
    Language {
        name: "javascript",
        title: "JavaScript",
        extensions: &["js"],
        tools: &["node", "nodejs"],
        variable: None,
        companions: &["js", "cjs", "mjs"],
        // Without this file, Node would use a `package.json` from some folder above.
        extra_file: Some(("package.json", "{}")),
        windows_stdin: Some("0"),
        locate: &["-p", "process.execPath"],
        build: "TOOL --check SOURCE",
        run: "TOOL --stack-size=65536 SOURCE",
        megabytes: times(2, 0),
        ..PYTHON
    },
    Language {
        name: "rust",
        title: "Rust",
        extensions: &["rs"],
        tools: &["rustc"],
        variable: None,
        companions: &["rs"],
        lists_sources: false,
        is_shimmed: true,
        locate: &["--print", "sysroot"],
        trial: "fn main() {}\n",
        build: "TOOL --edition 2021 -O -o PROGRAM SOURCE",
        leniency: "",
        windows_stack: if cfg!(target_env = "msvc") {
            "-Clink-arg=/STACK:536870912"
        } else {
            "-Clink-arg=-Wl,--stack,536870912"
        },
        ..C
    },
];

impl Language {
    pub fn of(path: &Path) -> Option<&'static Language> {
        LANGUAGES.iter().find(|language| has_extension(path, language.extensions))
    }

    /// Returns the language's time limit for a problem that allows `base`.
    pub fn time_limit(&self, base: Duration) -> Duration {
        base * self.time.factor as u32 + Duration::from_secs(self.time.extra)
    }

    pub fn memory_limit_mb(&self, base: u64) -> u64 {
        base * self.megabytes.factor + self.megabytes.extra
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|known| own.eq_ignore_ascii_case(known))
}

pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

/// Lists the extensions of all languages, as in `.c, .cpp, …`.
pub fn extensions() -> String {
    let all = LANGUAGES.iter().flat_map(|language| language.extensions);
    all.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
}
