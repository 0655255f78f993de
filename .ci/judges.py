"""Give exported archives to the judges' own tools, offline.

    judges.py target/release/fishking

Run it with the Python of a virtual environment that holds requirements.txt. Each tool must accept
the suite's archive, and must reject it once a single answer in it is wrong. Then it must take three
problems from `init`: the default, an easy one, and the worked example of docs/problems.md. On each, the
packed solution must get full marks, and a flawed one the points that `fishking judge` shows. Kattis's
own tools must set the statement as PDF and as HTML, with every TeX command that `export` allows. The worked
example also gets the solutions in .ci/solutions, on which `verifyproblem` and `bt` must agree with `export`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

TOOLS = Path(sys.executable).parent
ROOT = Path(__file__).resolve().parent.parent
SOLUTION = ROOT / "src/problem/export/programs/solution.cpp"
EXAMPLES = ROOT / "docs/examples"
CASES = 40

# Each of these has a notation of its own in TeX.
AWKWARD = r"""
10⁴, x₁, $a \lt b$, $s \le {{speed.max}}$, 5% & `a_b`, and [a link](https://example.org/a_b#c).

$\text{10⁴ ≤ x\_1}$, $é + µ$, ≤≥, and Ångström.

| In a cell |
| --- |
| $$x$$ |

- One
  - Two
    1. Three
       1. Four

""" + (ROOT / "src/problem/statement/known_formulas.md").read_text(encoding="utf-8")

EXTRA_SOLUTIONS = """
[[solution]]
file = "solutions/Fast.java"
points = 100

[[solution]]
file = "solutions/sol.py"
points = 100
"""

# The tools insist on PyPy and on Java 21 unless they are told otherwise.
LANGUAGES = """
python3:
  compile: python3 -m py_compile {files}
  run: python3 {mainfile}
java:
  compile: javac -encoding UTF-8 -sourcepath {path} -d {path} {files}
"""

# `oj` looks for updates at start, which needs the network.
OFFLINE_OJ = """
import sys, onlinejudge_command.main as oj, onlinejudge_command.update_checking as updates
updates.run = lambda: True
sys.exit(oj.main(sys.argv[1:]))
"""

# Whether a tool accepted the archive unpacked in a folder, and what it printed.
Verdict = tuple[bool, str]


def run(folder: Path, *command: str | Path) -> Verdict:
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder.parent), "NO_COLOR": "1", "XDG_CONFIG_HOME": str(folder.parent)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
        check=False,
    )
    # BAPCtools colours its output whenever `CI` is set, in spite of `NO_COLOR`.
    return done.returncode == 0, re.sub(r"\x1b\[[0-9;]*m", "", done.stdout)


def oj(folder: Path) -> Verdict:
    program = folder.parent / "solution"
    subprocess.run(["g++", "-O2", "-o", program, SOLUTION], check=True)
    passed, log = run(folder, sys.executable, "-c", OFFLINE_OJ, "test", "-c", program, "-d", ".")
    # It also reports success when it finds no answer files.
    return passed and len(re.findall(r"\bAC\b", log)) == CASES, log


def package_in(folder: Path) -> Path:
    return next(folder.glob("*/problem.yaml")).parent


def verifyproblem(folder: Path) -> Verdict:
    (folder.parent / "problemtools").mkdir(exist_ok=True)
    (folder.parent / "problemtools/languages.yaml").write_text(LANGUAGES)
    parts = ["config", "data", "validators", "submissions"]
    return run(folder, TOOLS / "verifyproblem", package_in(folder).name, "-p", *parts)


def bapctools(folder: Path) -> Verdict:
    (folder / "languages.yaml").write_text(LANGUAGES)
    valid, first_log = run(package_in(folder), TOOLS / "bt", "validate", "-B", "-j1")
    passed, second_log = run(package_in(folder), TOOLS / "bt", "run", "-B", "-j1")
    return valid and passed, first_log + second_log


def submit_to_dmoj(folder: Path, language: str, source: Path) -> str:
    settings = folder.parent / "judge.yml"
    runtime = {"g++17": shutil.which("g++"), "gcc": shutil.which("gcc")}
    settings.write_text(json.dumps({"problem_storage_globs": [str(folder)], "runtime": runtime}))
    grader = [TOOLS / "dmoj-cli", "-c", settings, "--no-ansi", "-e", language, "--"]
    # It exits 0 whatever the verdicts.
    return run(folder, *map(str, grader), "submit", folder.name, language, source)[1]


def dmoj(folder: Path) -> Verdict:
    log = submit_to_dmoj(folder, "CPP17", SOLUTION)
    return len(re.findall(r"Test case +\d+ AC", log)) == CASES, log


def dmoj_points(folder: Path, language: str, source: Path) -> int:
    """The grader reports batches, and the site gives the points of those in which all passed."""
    points = [int(found) for found in re.findall(r"points: (\d+)", (folder / "init.yml").read_text())]
    batches = submit_to_dmoj(folder, language, source).split("Batch #")[1:]
    verdicts = [set(re.findall(r"Test case +\d+ (\S+)", batch)) for batch in batches]
    return sum(worth for worth, found in zip(points, verdicts, strict=True) if found == {"AC"})


def initialised(fishking: Path, scratch: Path, settings: Path | None) -> Path:
    problem = scratch / "fishing"
    problem.mkdir(parents=True)
    if settings:
        shutil.copy(settings, problem / "problem.toml")
    subprocess.run([fishking, "init", problem, "--seed", "1", "--quiet"], check=True)
    return problem


def worked_example(fishking: Path, scratch: Path) -> Path:
    """Runs the manual's own commands. One that it says is refused must exit 1, and all others 0."""
    manual = (ROOT / "docs/problems.md").read_text(encoding="utf-8")
    lines = manual.split("## A worked example")[1].split("```")[1].splitlines()[1:]
    script = [re.sub(r" +# refused.*", " && exit 1 || test $? = 1", line) for line in lines]
    scratch.mkdir()
    environment = {**os.environ, "PATH": f"{fishking.parent}:{os.environ['PATH']}", "EXAMPLES": str(EXAMPLES)}
    subprocess.run(["sh", "-e", "-c", "\n".join(script)], cwd=scratch, env=environment, check=True)
    if not (scratch / "hard/tests/fast/hand.in").exists():
        sys.exit("the hand-made test is gone")
    shutil.copytree(ROOT / ".ci/solutions", scratch / "hard/solutions", dirs_exist_ok=True)
    settings = scratch / "hard/problem.toml"
    settings.write_text("time_limit = 4\n" + settings.read_text(encoding="utf-8") + EXTRA_SOLUTIONS, encoding="utf-8")
    return scratch / "hard"


def check_tex(package: Path) -> None:
    is_set, log = run(package.parent, TOOLS / "problem2pdf", package.name, "-o", "statement.pdf")
    if not is_set or "Missing character" in log or not (package.parent / "statement.pdf").exists():
        sys.exit(f"{log}\nproblem2pdf did not set the statement")
    is_set, log = run(package.parent, TOOLS / "problem2html", package.name, "-d", "html")
    page = package.parent / "html/index.html"
    # MathJax sets only what stands between delimiters.
    outside = re.sub(r"\$[^$]*\$", "", page.read_text(encoding="utf-8")) if is_set else ""
    if not is_set or r"\le" in outside or r"$\le" not in page.read_text(encoding="utf-8"):
        sys.exit(f"{log}\nproblem2html did not show the formulas")


def check_problem(fishking: Path, problem: Path, flawed: Path) -> None:
    scratch = problem.parent
    for statement in problem.glob("statement.*.md"):
        statement.write_text(statement.read_text(encoding="utf-8") + AWKWARD, encoding="utf-8")
    options = ["--format", "json", "--quiet", "--shrink-limit", "0", "--time-limit", "1"]
    _, log = run(scratch, fishking, "judge", problem, flawed, *options)
    has_subtasks = not (problem / "tests/secret").exists()
    points = json.loads(log.splitlines()[-1])["points"] if has_subtasks else 0
    if has_subtasks and not 0 < points < 100:
        sys.exit(f"{log}\n{flawed.name} should earn a part of the points")

    def exported(layout: str) -> Path:
        archive = scratch / layout / "problem.zip"
        subprocess.run([fishking, "export", problem, "--judge", layout, "-o", archive, "--quiet"], check=True)
        with zipfile.ZipFile(archive) as files:
            files.extractall(archive.with_suffix(""))
        return archive.with_suffix("")

    folder = exported("dmoj")
    language = "C" if flawed.suffix == ".c" else "CPP17"
    given = [dmoj_points(folder, "CPP17", SOLUTION), dmoj_points(folder, language, flawed)]
    if given != [100, points]:
        sys.exit(f"dmoj gives {given} points, not 100 and {points}")

    folder = exported("kattis-legacy")
    marks = ["AC (100)"] if has_subtasks else []
    check_tex(package_in(folder))
    if has_subtasks:
        partial = package_in(folder) / "submissions/partially_accepted"
        partial.mkdir(exist_ok=True)
        shutil.copy(flawed, partial)
        marks.append(f"AC ({points})")
    extras = ["accepted/Fast", "accepted/sol"] if (problem / "solutions/sol.py").exists() else []
    marks += [f"{name} (" for name in extras]
    accepted, log = verifyproblem(folder)
    if not (accepted and all(mark in log for mark in marks)):
        sys.exit(f"{log}\nverifyproblem did not accept it with {marks}")

    accepted, log = bapctools(exported("bapctools"))
    if not (accepted and all(f"{name}:" in log for name in extras)):
        sys.exit(f"{log}\nbapctools refused the problem")
    print(f"judges: all take the {scratch.name} problem, where {flawed.name} gets {points} points")


CHECKS: list[tuple[str, Callable[[Path], Verdict], str]] = [
    ("plain", oj, "20.out"),
    ("kattis-legacy", verifyproblem, "fishing/data/secret/20.ans"),
    ("kattis", bapctools, "fishing/data/secret/20.ans"),
    ("dmoj", dmoj, "20.out"),
]


def main() -> None:
    fishking = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        suite = Path(scratch, "suite")
        subprocess.run([fishking, "gen", suite, "--suite", "--quiet"], check=True)
        for layout, tool, answer in CHECKS:
            archive = Path(scratch, layout, "fishing.zip")
            export = ["export", str(suite), "--judge", layout, "-o", str(archive), "--quiet"]
            subprocess.run([str(fishking), *export], check=True)
            # Each run gets a fresh copy, since some tools edit the package.
            right, wrong = (archive.parent / name / "problem" for name in ("right", "wrong"))
            with zipfile.ZipFile(archive) as files:
                files.extractall(right)
                files.extractall(wrong)
            (wrong / answer).write_text(f"{int((wrong / answer).read_text()) + 1}\n")

            accepted, log = tool(right)
            if not accepted:
                sys.exit(f"{log}\n{tool.__name__} refused the {layout} archive")
            accepted, log = tool(wrong)
            if accepted or not re.search(r"\bWA\b|WRONG.ANSWER", log):
                sys.exit(f"{log}\n{tool.__name__} did not report the wrong answer in {layout}")
            print(f"judges: {tool.__name__} accepts {layout}, and rejects a wrong answer in it")
        for name, settings in [("default", None), ("easy", EXAMPLES / "easy.toml")]:
            check_problem(fishking, initialised(fishking, Path(scratch, name), settings), EXAMPLES / "wrong.c")
        check_problem(fishking, worked_example(fishking, Path(scratch, "hard")), EXAMPLES / "stepwise.cpp")


if __name__ == "__main__":
    main()
