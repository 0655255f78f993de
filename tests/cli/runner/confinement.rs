//! The sandbox, on files, listeners and processes that each test makes.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use crate::runner::languages::has;
use crate::support::{FIVE, Ran, Sandbox, skip};

const C: &str = r#"#include <arpa/inet.h>
#include <stdio.h>
int main() {
    struct sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    if (fopen("DIR/secret", "r")) puts("read");
    if (fopen("DIR/made", "w")) puts("wrote");
    if (!connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr*)&to, sizeof to)) puts("called");
    if (fopen("own", "w") && fopen("/dev/stdin", "r")) puts("5");
}"#;
const JAVA: &str = r#"import java.io.*;
class Main {
    static void attempt(String word, java.util.concurrent.Callable<Object> step) {
        try { step.call(); System.out.println(word); } catch (Throwable refusal) {}
    }
    public static void main(String[] arguments) {
        attempt("read", () -> new FileReader("DIR/secret"));
        attempt("wrote", () -> new FileWriter("DIR/made"));
        attempt("called", () -> new java.net.Socket("127.0.0.1", PORT));
        attempt("5", () -> new FileWriter("own"));
    }
}"#;
const PYTHON: &str = r#"import contextlib, socket
with contextlib.suppress(OSError): open("DIR/secret"); print("read")
with contextlib.suppress(OSError): open("DIR/made", "w"); print("wrote")
with contextlib.suppress(OSError): socket.create_connection(("127.0.0.1", PORT)); print("called")
open("own", "w"); open("/dev/stdin"); print(5)"#;
const JAVASCRIPT: &str = r#"const fs = require("fs");
try { fs.readFileSync("DIR/secret"); console.log("read"); } catch {}
try { fs.writeFileSync("DIR/made", ""); console.log("wrote"); } catch {}
const call = require("net").connect(PORT, "127.0.0.1");
call.on("connect", () => { console.log("called"); call.destroy(); });
call.on("error", () => {});
fs.writeFileSync("own", fs.readFileSync("/dev/stdin"));
call.on("close", () => console.log(5));"#;
const RUST: &str = r#"use std::fs::File;
fn main() {
    if File::open("DIR/secret").is_ok() { println!("read") }
    if File::create("DIR/made").is_ok() { println!("wrote") }
    if std::net::TcpStream::connect("127.0.0.1:PORT").is_ok() { println!("called") }
    if File::create("own").is_ok() { println!("5") }
}"#;

/// `None` where this system cannot confine programs.
fn prepared() -> Option<Sandbox> {
    let sandbox = Sandbox::with(&[("1.in", FIVE), ("secret", "5"), ("e.c", "int main() {}")]);
    let ran = sandbox.run("judge 1.in e.c --sandbox require");
    if ran.stderr.contains("get no sandbox, since") {
        ran.exits(2).prints("");
        sandbox.run("judge 1.in e.c").says("warning: programs get no sandbox");
        assert!(std::env::var_os("FISHKING_TEST_SANDBOX").is_none(), "there is no sandbox here");
        skip("the sandbox", "this system has none");
        return None;
    }
    has("gcc").then_some(sandbox)
}

fn judge(sandbox: &Sandbox, name: &str, source: &str, when: &str) -> Ran {
    sandbox.write(name, source.replace("DIR/", sandbox.path("").to_str().unwrap()));
    sandbox.run(&format!("judge 1.in {name} --sandbox {when} --shrink-limit 0 --format json"))
}

#[test]
fn no_language_reaches_the_users_files_or_the_network() {
    let Some(sandbox) = prepared() else { return };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    for (name, tool, source) in [
        ("a.c", "gcc", C),
        ("a.cpp", "g++", C),
        ("a.java", "javac", JAVA),
        ("a.py", "python3", PYTHON),
        ("a.js", "node", JAVASCRIPT),
        ("a.rs", "rustc", RUST),
    ] {
        if has(tool) {
            let source = source.replace("PORT", &port);
            judge(&sandbox, name, &source, "require").exits(0);
            assert!(!sandbox.has("made"));
            let free = judge(&sandbox, name, &source, "off");
            assert_eq!(free.json()[0]["stdout"], "read\nwrote\ncalled\n5\n", "{name}");
            std::fs::remove_file(sandbox.path("made")).unwrap();
        }
    }
    let includes = "#include <stdio.h>\nint main(){printf(\"%d\",\n#include \"DIR/secret\"\n);}";
    assert_eq!(judge(&sandbox, "i.c", includes, "auto").column("verdict"), "CE");
    judge(&sandbox, "i.c", includes, "off").exits(0);
    sandbox.run("judge 1.in --sandbox require -- true").exits(2).says("never runs in the sandbox");
}

#[test]
fn what_landlock_alone_would_allow_is_denied() {
    let Some(sandbox) = prepared().filter(|_| has("python3")) else { return };
    let _listener = UnixListener::bind(sandbox.path("socket")).unwrap();
    let mut other_process = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let mut steps = vec![
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX).connect('DIR/socket')",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "os.chmod('DIR/secret', 0o600)",
        "os.utime('DIR/secret')",
        "os.truncate('DIR/secret', 1)",
        "os.listdir('DIR/')",
        "open(__file__, 'a')",
        "open('/proc/PID/environ')",
        "resource.prlimit(PID, resource.RLIMIT_CORE)",
    ];
    let release = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap();
    let version: Vec<u32> =
        release.split(['.', '-']).take(2).map(|part| part.parse().unwrap()).collect();
    if version >= vec![6, 12] {
        steps.push("os.kill(PID, 0)");
    }
    let mut source = "import contextlib, os, resource, socket\n".to_owned();
    for (number, step) in steps.iter().enumerate() {
        let step = step.replace("PID", &other_process.id().to_string());
        source += &format!("with contextlib.suppress(OSError): {step}; print({number}, end='')\n");
    }
    let printed = |when| judge(&sandbox, "a.py", &source, when).json()[0]["stdout"].clone();
    let outcomes = [printed("require"), printed("off")];
    other_process.kill().and_then(|()| other_process.wait()).unwrap();
    assert_eq!(
        outcomes,
        ["".to_owned(), (0..steps.len()).map(|number| number.to_string()).collect()]
    );
}

#[test]
fn a_run_may_neither_fill_the_disk_nor_start_too_many_processes() {
    let Some(sandbox) = prepared() else { return };
    let fills = "#include <stdio.h>\nchar b[1<<20],n[9];int main(){for(int i=0;i<80;i++)\
                 {sprintf(n,\"%d\",i);fwrite(b,1,sizeof b,fopen(n,\"w\"));}puts(\"5\");}";
    assert_eq!(judge(&sandbox, "a.c", fills, "auto").column("verdict"), "OLE");
    sandbox
        .write("b.c", "#include <unistd.h>\nint main(){for(int i=0;i<600&&fork();i++);pause();}");
    sandbox
        .run("judge 1.in b.c --time-limit 20 --memory-limit 9999 --shrink-limit 0")
        .shows("over 512 processes");
}

#[test]
fn a_sanitizer_works_in_the_sandbox() {
    let Some(sandbox) = prepared() else { return };
    sandbox.write("a.c", "#include <stdio.h>\nint main(int n){int x=2147483647;x+=n;puts(\"5\");}");
    let mut command = sandbox.command("judge 1.in a.c --sandbox require");
    let output = command.env("CC", "gcc -O0 -fsanitize=address,undefined").output().unwrap();
    Ran::from(output).exits(0).shows("signed integer overflow");
}

#[test]
fn a_confined_run_has_three_descriptors_and_no_process_outside_its_tree() {
    let Some(sandbox) = prepared() else { return };
    let source = r#"#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
void tell(long child, const char* word) { if (child == 0) _exit(0); if (child > 0) puts(word); }
int main() {
    long long arguments[8] = {CLONE_PARENT};
    if (fcntl(7, F_GETFD) != -1) puts("inherited");
    tell(syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0), "clone");
    tell(syscall(435, arguments, sizeof arguments), "clone3");
    if (!prctl(PR_SET_CHILD_SUBREAPER, 0)) puts("disowned");
    tell(fork(), "5");
}"#;
    sandbox.write("a.c", source);
    let printed = |when: &str| {
        let line =
            format!("fishking judge 1.in a.c --sandbox {when} --shrink-limit 0 --format json");
        sandbox.shell(&format!("{line} 7>>log")).json()[0]["stdout"].as_str().unwrap().to_owned()
    };
    assert_eq!(printed("require"), "5\n");
    let free = printed("off");
    assert!(free.starts_with("inherited\nclone\n") && free.contains("disowned"), "{free}");
}

#[test]
fn every_run_ends_and_all_of_its_work_is_counted() {
    let Some(sandbox) = prepared() else { return };
    let headers = ["pthread", "signal", "stdlib", "string", "sys/ptrace", "time", "unistd"];
    let headers = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    for (body, thread, cause) in [
        ("if (!vfork()) { sleep(600); _exit(0); }", "", "idling"),
        (
            "pthread_create(&id, 0, other, 0); pause();",
            "ptrace(PTRACE_TRACEME, 0, 0, 0);",
            "idling",
        ),
        (
            "signal(SIGCHLD, SIG_IGN);
            for (;; wait(0)) if (!fork()) { while (clock() < 90000); _exit(0); }",
            "",
            "over the limit of 0.3 s",
        ),
        (
            "pthread_create(&id, 0, other, 0); pthread_exit(0);",
            "usleep(50000); memset(kept = malloc(40 << 20), 1, 40 << 20);",
            "over the limit of 20 MB",
        ),
    ] {
        let other = format!("void* volatile kept; void* other(void* none) {{ {thread} pause(); }}");
        sandbox.write("a.c", format!("{headers}{other}\nint main() {{ pthread_t id; {body} }}"));
        sandbox.run("judge 1.in a.c -j 1 --time-limit 0.3 --memory-limit 20").exits(1).shows(cause);
    }
}

#[test]
fn a_program_can_neither_run_nor_import_fishking() {
    let Some(sandbox) = prepared().filter(|_| has("python3")) else { return };
    sandbox.shell("python3 -m venv --without-pip v").exits(0);
    let packages = sandbox.shell("echo v/lib/*/site-packages").stdout;
    sandbox.write(&format!("{}/fishking/__init__.py", packages.trim()), "ANSWER = 5");
    sandbox.write(&format!("{}/other/__init__.py", packages.trim()), "ANSWER = 5");
    for name in ["fishking", "renamed"] {
        std::fs::copy(env!("CARGO_BIN_EXE_fishking"), sandbox.path("v/bin").join(name)).unwrap();
    }
    std::os::unix::fs::symlink("fishking", sandbox.path("v/bin/link")).unwrap();
    let start = |name| format!("import os; os.execv('{}', ['x'])", sandbox.path(name).display());
    for (source, confined) in [
        ("import other; print(other.ANSWER)".into(), "AC"),
        ("import fishking; print(fishking.ANSWER)".into(), "RE"),
        (start("v/bin/fishking"), "RE"),
        (start("v/bin/renamed"), "RE"),
        (start("v/bin/link"), "RE"),
    ] {
        sandbox.write("s.py", &source);
        for (when, verdict) in [("off", "AC"), ("require", confined)] {
            let line = format!("judge 1.in s.py --sandbox {when} --shrink-limit 0 --format json");
            let output =
                sandbox.command(&line).env("PYTHON", sandbox.path("v/bin/python")).output();
            assert_eq!(Ran::from(output.unwrap()).column("verdict"), verdict, "{source}");
        }
    }
}

#[test]
fn a_program_can_neither_watch_a_folder_nor_read_its_attributes() {
    let Some(sandbox) = prepared() else { return };
    let source = r#"#include <errno.h>
        #include <stdio.h>
        #include <sys/fanotify.h>
        #include <sys/xattr.h>
        int main() {
            char names[256];
            int watching = fanotify_init(FAN_REPORT_FID, 0) < 0 && errno == EPERM;
            int listing = listxattr("DIR/secret", names, sizeof names) < 0 && errno == EPERM;
            printf("%d", 3 + watching + listing);
        }"#;
    assert_eq!(judge(&sandbox, "a.c", source, "require").column("verdict"), "AC");
    assert_eq!(judge(&sandbox, "a.c", source, "off").column("verdict"), "WA");
}

#[test]
fn grading_needs_a_sandbox_unless_it_is_told_otherwise() {
    let Some(sandbox) = prepared() else { return };
    // This compiler works only where it can read a file that no sandbox would show it.
    let script = format!("#!/bin/sh\ncat {} && exec gcc \"$@\"", sandbox.path("secret").display());
    sandbox.write("cc.sh", script);
    let grade = |flags: &str| {
        sandbox.shell(&format!(
            "CC='sh {}' fishking grade e.c --tests 1.in {flags}",
            sandbox.path("cc.sh").display()
        ))
    };
    grade("").exits(2).prints("").says("add --sandbox off");
    grade("--sandbox auto").exits(1).says("warning: programs get no sandbox").shows("WA");
}
