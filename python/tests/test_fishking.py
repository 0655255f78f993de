"""The installed wheel: its module and its command."""

import doctest
import itertools
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from pathlib import Path

import pytest

import fishking

ROOT = Path(__file__).parents[2]
COMMAND = Path(sysconfig.get_path("scripts"), "fishking")
SAMPLES = [path.read_text() for path in sorted(ROOT.glob("data/samples/*.in"))]
unix_only = pytest.mark.skipif(os.name != "posix", reason="it needs signals and fork")


def random_case(seed, side, count):
    rng = random.Random(seed)
    cells = rng.sample(range(side * side), count)
    sharks = [(c // side + 1, c % side + 1, rng.randrange(30), rng.randint(1, 4), rng.randrange(99)) for c in cells]
    return side, side, sharks


def text_of(case):
    rows, cols, sharks = case
    return "".join(" ".join(map(str, line)) + "\n" for line in [(rows, cols, len(sharks)), *sharks])


def test_the_samples_in_each_form_of_text():
    assert [fishking.solve(text) for text in SAMPLES] == [22, 0, 22, 4]
    assert fishking.solve_many(text.replace("\n", "\r\n").encode("utf-16") for text in SAMPLES) == [22, 0, 22, 4]
    assert fishking.solve_many([]) == []


def test_tuples_and_texts_agree_with_the_reference_engine():
    cases = [random_case(seed, 9, seed) for seed in range(80)] + [random_case(0, 150, 20000)]
    texts = [text_of(case) for case in cases]
    command = [COMMAND, "solve", "--engine", "reference"]
    printed = subprocess.check_output(command, input="".join(texts), text=True, timeout=120)
    answers = [int(word) for word in printed.split()]
    assert fishking.solve_many(cases) == fishking.solve_many(texts) == answers
    assert [fishking.solve(case) for case in cases] == [fishking.solve(text) for text in texts] == answers


@pytest.mark.parametrize(
    ("case", "kind", "place"),
    [
        ("2 3 1\n1 4 1 4 7\n", "out_of_range", (2, 3)),
        ("2 2 0\n2 2 0\n", "case_count", (None, None)),
        ("\ud800", "encoding", (None, None)),
        ((2, 10**5000, []), "out_of_range", (None, None)),
        ((2, 2, [(1, 1, -1, 1, 1)]), "out_of_range", (None, None)),
        ((2, 2, [(1, 1, 0, 257, 1)]), "out_of_range", (None, None)),
        ((2, 2, [itertools.repeat(1)]), "field_count", (None, None)),
        ((2, 2, itertools.repeat((1, 1, 1, 1, 1))), "out_of_range", (None, None)),
        ((2, 2, [(1, 1, 1, 1, 1)] * 2), "shared_cell", (None, None)),
    ],
    ids=itertools.count(),
)
def test_a_bad_case_says_what_and_where(case, kind, place):
    for call, index in [(lambda: fishking.solve(case), None), (lambda: fishking.solve_many([SAMPLES[0], case, ""]), 1)]:
        with pytest.raises(ValueError) as caught:
            call()
        error = pickle.loads(pickle.dumps(caught.value))
        assert (type(error), error.kind, error.index) == (fishking.Error, kind, index)
        assert (error.line, error.column) == place


@pytest.mark.parametrize("case", [None, 5, (2, 2), (2.0, 2, []), (2, 2, None), (2, 2, [(1, 1, 1, 1, "1")])])
def test_a_wrong_type_is_a_type_error(case):
    with pytest.raises(TypeError):
        fishking.solve(case)


def test_a_path_is_read_as_a_file(tmp_path):
    path = tmp_path / "1.in"
    path.write_bytes("2 2 1\r\n1 1 0 1 5\r\n".encode("utf-16"))
    assert fishking.solve(path) == 5
    assert fishking.solve_many([path, "2 2 0"]) == [5, 0]
    with pytest.raises(fishking.Error):
        fishking.validate(path)
    with pytest.raises(FileNotFoundError):
        fishking.solve(tmp_path / "absent.in")


def test_one_text_is_not_taken_for_many_cases():
    with pytest.raises(TypeError):
        fishking.solve_many(SAMPLES[0])


def test_validate_holds_a_case_to_the_statement():
    assert fishking.validate(SAMPLES[0]) is fishking.validate((2, 2, [])) is None
    equal_sizes = (2, 2, [(1, 1, 0, 1, 5), (1, 2, 0, 1, 5)])
    for case, kind in [("2 2 0\r\n", "not_canonical"), ((1, 2, []), "out_of_range"), (equal_sizes, "equal_sizes")]:
        with pytest.raises(fishking.Error) as caught:
            fishking.validate(case)
        assert caught.value.kind == kind


def solve_in_every_way(case):
    return [fishking.solve(case), fishking.solve(text_of(case)), *fishking.solve_many([case] * 3)]


@unix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_that_forks_after_a_call_goes_on():
    cases = [random_case(1, 9, 40), random_case(2, 400, 100000)]
    expected = [solve_in_every_way(case) for case in cases]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(solve_in_every_way, cases).get(timeout=120) == expected


def test_an_error_crosses_a_pool_of_processes_whole():
    with multiprocessing.get_context("spawn").Pool(1) as pool, pytest.raises(fishking.Error) as caught:
        pool.apply_async(fishking.solve_many, [["2 2 0", "2 3 1\n1 4 1 4 7\n"]]).get(timeout=120)
    error = caught.value
    assert (error.kind, error.line, error.column, error.index) == ("out_of_range", 2, 3, 1)
    assert str(error).startswith("cases[1]: 2:3: ")


@unix_only
def test_solve_many_can_be_interrupted_and_lets_other_threads_run():
    # It would take hours to finish, and the timer can fire only while the GIL is free.
    script = """if True:
        import os, signal, sys, threading, fishking
        signal.signal(signal.SIGINT, signal.default_int_handler)
        cases = [sys.stdin.read()] * 2_000_000
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            fishking.solve_many(cases)
        except KeyboardInterrupt:
            print(fishking.solve_many(["2 2 0"]))
    """
    text = text_of(random_case(3, 300, 90000))
    assert subprocess.check_output([sys.executable, "-c", script], input=text, text=True, timeout=120) == "[0]\n"


def test_the_command_exits_as_the_plain_binary_does():
    def run(*arguments, text=""):
        command = [COMMAND, *arguments]
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=120, check=False)
        return done.returncode, done.stdout

    assert run(text=SAMPLES[0]) == (0, "22\n")
    assert run("--version") == (0, f"fishking {fishking.__version__}\n")
    assert [run(text="2 2 1"), run("--oops"), run("validate", "--kattis")] == [(1, ""), (2, ""), (43, "")]


@unix_only
def test_ctrl_c_ends_the_command_with_130(tmp_path):
    started = tmp_path / "started"
    arguments = [COMMAND, "judge", "--time-limit", "600", "--", "sh", "-c", 'touch "$0"; sleep 600', started]
    # A background job ignores the signal, and the command would inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE) as process:
        signal.signal(signal.SIGINT, previous)
        deadline = time.monotonic() + 120
        while not started.exists() and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130
        assert process.stderr.read().startswith(b"interrupted after 0 of 40 cases")


@pytest.mark.parametrize("page", ["README.md", "README.ko.md", "docs/python.md", "python/fishking/__init__.py"])
def test_the_examples_in_the_docs(page):
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "").replace('"""', "")
    test = doctest.DocTestParser().get_doctest(text, {"solve": fishking.solve}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted > 0 and failed == 0


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_call_from_a_new_thread_leaves_no_memory_behind():
    def resident_bytes_after(calls):
        for _ in range(calls):
            thread = threading.Thread(target=fishking.solve, args=["2 3 1\n1 3 1 4 7\n"])
            thread.start()
            thread.join()
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    before = resident_bytes_after(200)
    assert resident_bytes_after(3000) - before < 3000 * 2000
