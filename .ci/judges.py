"""Give exported archives to the judges' own tools, offline.

    judges.py target/release/fishking

Run it with the Python of a virtual environment that holds requirements.txt. Each tool must accept
the suite's archive, and must reject it once a single answer in it is wrong.
"""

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
SOLUTION = Path(__file__).resolve().parent.parent / "src/app/commands/export/package/solution.cpp"
CASES = 40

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
        env={**os.environ, "TMPDIR": str(folder.parent), "NO_COLOR": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
        check=False,
    )
    return done.returncode == 0, done.stdout


def oj(folder: Path) -> Verdict:
    program = folder.parent / "solution"
    subprocess.run(["g++", "-O2", "-o", program, SOLUTION], check=True)
    passed, log = run(folder, sys.executable, "-c", OFFLINE_OJ, "test", "-c", program, "-d", ".")
    # It also reports success when it finds no answer files.
    return passed and len(re.findall(r"\bAC\b", log)) == CASES, log


def verifyproblem(folder: Path) -> Verdict:
    parts = ["config", "data", "validators", "submissions"]
    return run(folder, TOOLS / "verifyproblem", "fishing", "-p", *parts)


def bapctools(folder: Path) -> Verdict:
    # Without this it insists on pypy3, although the package holds no Python.
    languages = "python3:\n  compile: python3 -m py_compile {files}\n  run: python3 {mainfile}\n"
    (folder / "languages.yaml").write_text(languages)
    valid, first_log = run(folder / "fishing", TOOLS / "bt", "validate", "-B", "-j1")
    passed, second_log = run(folder / "fishing", TOOLS / "bt", "run", "-B", "-j1")
    return valid and passed, first_log + second_log


def dmoj(folder: Path) -> Verdict:
    settings = folder.parent / "judge.yml"
    settings.write_text(f"problem_storage_globs: ['{folder}']\nruntime: {{g++17: '{shutil.which('g++')}'}}\n")
    grader = [TOOLS / "dmoj-cli", "-c", settings, "--no-ansi", "-e", "CPP17", "--"]
    _, log = run(folder, *map(str, grader), "submit", folder.name, "CPP17", SOLUTION)
    # It exits 0 whatever the verdicts.
    return len(re.findall(r"Test case +\d+ AC", log)) == CASES, log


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


if __name__ == "__main__":
    main()
