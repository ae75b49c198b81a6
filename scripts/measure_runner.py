#!/usr/bin/env python3
"""Measure the match runner's own CPU time and memory, without its engines', on Linux."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from common import PROGRAM, hardware

MAX_MICROSECONDS = 75
MAX_GROWTH_KIB = 1024


@dataclass
class Cost:
    seconds: float
    peak_kib: int
    moves: int


def watch(pid: int) -> tuple[float, int]:
    """Wait for a child, and read its accounts before it is reaped."""
    peak = 0
    while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        peak = int(found[1]) if found else peak
        time.sleep(0.02)
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), peak


def measure(games: int, *flags: str) -> Cost:
    """Play the program, as the flagship engine, against itself at node odds."""
    with tempfile.TemporaryDirectory() as folder:
        command = [PROGRAM, "match", PROGRAM, PROGRAM, "--games", str(games), "--out", folder]
        command += ["--jobs", "2", "--option", "Hash=1", *flags]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as runner:
            seconds, peak = watch(runner.pid)
        if runner.returncode:
            raise SystemExit(f"{' '.join(command)} exited with {runner.returncode}")
        with Path(folder, "games.pgn").open(encoding="utf-8") as file:
            return Cost(seconds, peak, sum(line.count("nps=") for line in file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for CPU time (default: 200)")
    parser.add_argument("--long", type=int, default=20_000, help="for memory (default: 20000)")
    args = parser.parse_args()
    whole = measure(args.games, "--nodes", "1000", "--for", "2:nodes=900")
    microseconds = 1e6 * whole.seconds / whole.moves
    brief = ["--nodes", "30", "--for", "2:nodes=20", "--max-moves", "5"]
    short, long = (measure(games, *brief) for games in (args.long // 10, args.long))
    figure = f"""
| The runner alone | Measured | Games |
|---|---|---|
| CPU time, user and system | {microseconds:.0f} µs a move | {args.games:,} whole, 1,000 nodes |
| Peak memory | {short.peak_kib / 1024:.1f} MiB | {args.long // 10:,} of five moves |
| Peak memory | {long.peak_kib / 1024:.1f} MiB | {args.long:,} of five moves |

With two jobs, on {hardware()}.
"""
    print(figure)
    if microseconds >= MAX_MICROSECONDS or long.peak_kib - short.peak_kib > MAX_GROWTH_KIB:
        raise SystemExit(f"the limits are {MAX_MICROSECONDS} µs and {MAX_GROWTH_KIB} KiB of growth")


if __name__ == "__main__":
    main()
