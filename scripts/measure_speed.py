#!/usr/bin/env python3
"""Time whatever a user waits for, beside a peer or another way to do it, and print one table.

The two sides of a row take turns. A row that needs a file or a program is left out without it.
"""

from __future__ import annotations

import argparse
import math
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from common import PROGRAM, ROOT, darkswitch, hardware

ROUNDS = 10
# Student's t for a 95% interval from so many rounds.
T_95 = 2.262
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
ENDINGS = (
    "8/5pk1/8/4P3/5PK1/8/r7/4R3 w - - 0 1",
    "8/2k5/3p4/1p1P4/1P3n2/4B3/5K2/8 w - - 0 1",
    "6k1/5p2/8/8/3R4/6P1/r4PK1/8 w - - 0 1",
)

Command = Sequence[str | int | Path]
Timer = Callable[[], float]


@dataclass
class Row:
    task: str
    reference: str
    ours: Timer
    theirs: Timer

    def __str__(self) -> str:
        # The first run fills the caches.
        logs = [math.log(self.theirs() / self.ours()) for _ in range(ROUNDS + 1)][1:]
        mean, error = statistics.mean(logs), T_95 * statistics.stdev(logs) / math.sqrt(ROUNDS)
        ratio, low, high = (math.exp(mean + side * error) for side in (0, -1, 1))
        return f"| {self.task} | {self.reference} | {ratio:.2f} ({low:.2f} to {high:.2f}) |"


def run(command: Command, lines: str = "", cwd: Path | None = None) -> None:
    words = list(map(str, command))
    done = subprocess.run(words, input=lines, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr}")


def timer(*command: str | int | Path, lines: str = "") -> Timer:
    def seconds() -> float:
        start = time.perf_counter()
        run(command, lines)
        return time.perf_counter() - start

    return seconds


def engine(player: str, *flags: str) -> str:
    return darkswitch("build", player, *flags).strip()


def twins(_: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    for player, depth in (("flagship", 11), ("darkthought", 6)):
        fixed = timer(engine(player), "bench", depth)
        whole = timer(engine(player, "--live"), "bench", depth)
        yield Row(f"The whole twin of `{player}`", "The fixed build", whole, fixed)
        terms = ("--changes", "off", "--nodes", 20000, "--games", 10000, "--ignore-speed")
        darkswitch("survey", player, *terms, "--prepare", "--out", scratch / player)
        narrow = timer(scratch / player / "twin", "bench", depth)
        yield Row("Its twin for `survey --changes off`", "The fixed build", narrow, fixed)


def perft(arguments: argparse.Namespace, _: Path) -> Iterator[Row]:
    for name, fen, depth in (("the start", START, 6), ("Kiwipete", KIWIPETE, 5)):
        if arguments.perft_peer:
            peers = [
                timer(arguments.perft_peer, it, depth, fen) for it in ("cozy-chess", "laura_core")
            ]
            faster = min(peers, key=lambda peer: min(peer() for _ in range(3)))
            ours = timer(engine("darkthought"), f"position fen {fen}", f"go perft {depth}")
            yield Row(f"Perft {depth} of {name}", "cozy-chess or laura_core", ours, faster)


def start_up(arguments: argparse.Namespace, _: Path) -> Iterator[Row]:
    if arguments.engine:
        lines = "uci\nisready\nposition startpos\ngo depth 1\nisready\nquit\n"
        ours, theirs = (timer(it, lines=lines) for it in (PROGRAM, arguments.engine))
        yield Row("Starting, and a first move", arguments.engine.name, ours, theirs)


def tablebases(arguments: argparse.Namespace, _: Path) -> Iterator[Row]:
    if arguments.syzygy:
        searches = [it for fen in ENDINGS for it in (f"position fen {fen}", "go nodes 1000000")]
        flagship, option = engine("flagship"), f"setoption name SyzygyPath value {arguments.syzygy}"
        ours, theirs = timer(flagship, option, *searches), timer(flagship, *searches)
        yield Row("Three endings, with tablebases", "Without", ours, theirs)


def report(arguments: argparse.Namespace, _: Path) -> Iterator[Row]:
    if arguments.pgn and arguments.pgn_extract:
        task = f"`report` on {arguments.pgn.stat().st_size / 1e6:.0f} MB"
        theirs = timer(arguments.pgn_extract, "-s", "-r", arguments.pgn)
        yield Row(task, "`pgn-extract -r`", timer(PROGRAM, "report", arguments.pgn), theirs)


def jobs(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    def row(task: str, *command: str | int | Path) -> Row:
        return Row(
            task, "`--jobs 1`", timer(PROGRAM, *command), timer(PROGRAM, *command, "--jobs", 1)
        )

    darkswitch(
        "match", "flagship", "classical", "--nodes", 1000, "--games", 2, "--out", scratch / "match"
    )
    games = (scratch / "match" / "games.pgn").read_text(encoding="utf-8")
    (scratch / "one.pgn").write_text(games[: games.index("[Event ", 1)], encoding="utf-8")
    yield row("`annotate` of one game", "annotate", scratch / "one.pgn", "--nodes", 20000)
    if arguments.suite:
        yield row("`suite`", "suite", "flagship", arguments.suite, "--first", 100, "--nodes", 20000)

    darkswitch(
        "selfplay", "classical", "--nodes", 100, "--positions", 50000, "--out", scratch / "data"
    )

    def fit(*flags: str | int) -> Timer:
        terms = ("--games", 0, "--data", scratch / "data", "--epochs", 4, *flags)
        command = (PROGRAM, "tune", "weights", "classical", *terms)
        # A folder of its own keeps each fit from resuming the last.
        return lambda: timer(*command, "--out", tempfile.mkdtemp(dir=scratch))()

    yield Row("The fit of `tune weights`", "`--jobs 1`", fit(), fit("--jobs", 1))


def cargo_seconds(scratch: Path) -> str:
    """The CPU time of `cargo build --release` in a clone of the last commit."""
    checkout = scratch / "checkout"
    run(("git", "clone", ROOT, checkout))

    def build(features: str) -> float:
        before = os.times()
        command = ("cargo", "build", "--release", "--target-dir=target", "--features", features)
        run(command, cwd=checkout)
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])

    cold = build("darkthought")
    with (checkout / "personalities" / "darkthought.toml").open("a", encoding="utf-8") as file:
        file.write("\n[mate_distance]\n")
    return (
        f"`cargo build --release --features darkthought` took {cold:.0f} CPU-seconds at first, "
        f"{build('darkthought'):.0f} after an edit of that file, "
        f"and {build('darkthought,bernstein'):.0f} with one more feature."
    )


def main() -> None:
    parts = {part.__name__: part for part in (twins, perft, start_up, tablebases, report, jobs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*parts, "cargo"], default=[*parts, "cargo"])
    for flag, meaning in {
        "--engine": "another UCI engine",
        "--perft-peer": "a program that takes `cozy-chess` or `laura_core`, a depth and a FEN",
        "--pgn": "a large file of games with engines' comments",
        "--pgn-extract": "that program",
        "--suite": "an EPD file",
        "--syzygy": "a folder of tablebases",
    }.items():
        parser.add_argument(flag, type=Path, help=meaning)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(f"On {hardware()}.\n\n| Task | Compared with | Times as fast |\n|---|---|--:|")
        for name in arguments.only:
            for row in parts[name](arguments, Path(folder)) if name in parts else ():
                print(row, flush=True)
        if "cargo" in arguments.only:
            print(f"\n{cargo_seconds(Path(folder))}")


if __name__ == "__main__":
    main()
