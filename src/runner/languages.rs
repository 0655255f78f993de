//! Every language, as one table: how Baekjoon builds and runs it, and what it allows it.

use std::path::Path;
use std::time::Duration;

/// In a command, `TOOL` is the language's tool, `SOURCE` the source file, `PROGRAM` what is built,
/// `JVM` the `java` that goes with the compiler, `CLASSES` the folder of Java's classes, and
/// `CLASS` its main class.
pub struct Language {
    /// As JSON gives it.
    pub name: &'static str,
    pub title: &'static str,
    pub runtime: Runtime,
    pub extensions: &'static [&'static str],
    /// The compiler or interpreter: the first of these that is installed, unless `variable` names
    /// one.
    pub tools: &'static [&'static str],
    pub variable: Option<&'static str>,
    /// Those of the other files that a solution may use.
    pub companions: &'static [&'static str],
    /// Whether its compiler must be given each source that it is to use.
    pub lists_sources: bool,
    /// What a build's folder holds besides the sources: a path and its text.
    pub extra_file: Option<(&'static str, &'static str)>,
    /// What a source says on Windows in place of the path `/dev/stdin`, which is not there.
    pub windows_stdin: Option<&'static str>,
    /// Whether a tool of this name is usually a version manager's stand-in, wherever it lies.
    pub is_shimmed: bool,
    /// The arguments with which a version manager's stand-in prints where the real tool is.
    pub locate: &'static [&'static str],
    /// A program that any working toolchain builds and runs.
    pub trial: &'static str,
    pub build: &'static str,
    /// What makes a newer compiler, or Apple's, accept what Baekjoon's gcc 10 did.
    pub leniency: &'static str,
    /// What a Windows build adds, since the size of the stack is fixed there when a program is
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

/// The problem's limit × `factor` + `extra`.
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

/// What `PYTHON` becomes where its tool is PyPy.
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
        // With a source path that does not exist, it compiles only the files that it is given.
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
        // Node would otherwise obey one in some folder above.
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

    /// What the language is allowed where the problem allows `base`.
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

/// `.c, .cpp, …`
pub fn extensions() -> String {
    let all = LANGUAGES.iter().flat_map(|language| language.extensions);
    all.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
}
