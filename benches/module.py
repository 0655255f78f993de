"""Time the installed Python module against the plain binary, in turn.

python benches/module.py target/release/fishking
"""

import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import fishking

PAIRS = 21


def main() -> None:
    binary = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([binary, "gen", folder, "--shape", "full", "--count", "1000", "--quiet"], check=True)
        texts = [path.read_text() for path in sorted(Path(folder).iterdir())]

        def run_binary() -> list[int]:
            printed = subprocess.check_output([binary, "solve", folder, "--quiet"], text=True)
            return [int(line.split("\t")[0]) for line in printed.splitlines()]

        if fishking.solve_many(texts) != run_binary():
            sys.exit("the answers differ")
        ratios = [
            timeit.timeit(lambda: fishking.solve_many(texts), number=1) / timeit.timeit(run_binary, number=1)
            for _ in range(PAIRS)
        ]
    print(f"solve_many on 1,000 full boards: {statistics.median(ratios):.2f} of the time of `solve DIR`")
    names = {"solve": fishking.solve, "text": "2 3 1\n1 3 1 4 7\n", "tuple": (2, 3, [(1, 3, 1, 4, 7)])}
    for form in ("text", "tuple"):
        seconds = statistics.median(timeit.repeat(f"solve({form})", globals=names, number=10_000))
        print(f"solve on a tiny {form}: {seconds * 100:.1f} µs")


if __name__ == "__main__":
    main()
