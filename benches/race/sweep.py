#!/usr/bin/env python3
"""Time folders of boards of every size on one thread and on two.

    sweep.py target/release/fishking

A figure is the median of the pairwise ratios. Exits 1 if two threads gain less than `BAR` anywhere.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BAR = 1.5
PAIRS = 9
# Each folder holds about this many sharks, in at least four full boards.
SHARKS = 12_000_000
SQUARES = [(side, side) for side in (100, 150, 250, 400, 600, 800, 900, 1000, 1200, 1500, 2000)]
OBLONGS = [(100, 2000), (2000, 100), (500, 2000), (2000, 700)]
MIXED = [(100, 100, 200), (300, 200, 30), (700, 700, 5), (1100, 1100, 2), (2000, 2000, 1)]


def seconds(binary: str, folder: str, threads: int) -> float:
    start = time.perf_counter()
    command = [binary, "solve", folder, "--quiet", "--threads", str(threads)]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def speedup(binary: str, boards: list[tuple[int, int, int]]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for number, (rows, cols, count) in enumerate(boards):
            options = f"--shape full --rows {rows} --cols {cols} --count {count} --prefix {number} --quiet"
            subprocess.run([binary, "gen", Path(folder), *options.split()], check=True)
        # Writing the new files out would take one of the cores.
        os.sync()
        return statistics.median(seconds(binary, folder, 1) / seconds(binary, folder, 2) for _ in range(PAIRS))


def main() -> None:
    folders = {"mixed": MIXED}
    for rows, cols in SQUARES + OBLONGS:
        count = max(4, SHARKS // (rows * cols))
        folders[f"{count} of {rows}×{cols}"] = [(rows, cols, count)]
    gains = []
    for name, boards in folders.items():
        gains.append(speedup(sys.argv[1], boards))
        print(f"{name:>18}  {gains[-1]:.2f}", flush=True)
    sys.exit(min(gains) < BAR)


if __name__ == "__main__":
    main()
