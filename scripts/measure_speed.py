#!/usr/bin/env python3
"""Measure the ratios of docs/speed.md that `darkswitch bench` cannot, and write them there.

The two sides of a ratio take turns, so that a busy machine slows both alike.
"""

from __future__ import annotations

import argparse
import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from math import exp, log, sqrt
from pathlib import Path
from statistics import mean, stdev

from figure import ROOT, darkswitch, replace_figure

ROUNDS = 12
STUDENT_95 = 2.201  # for that many rounds
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PERFTS = {
    "The start, 6 plies": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    "Kiwipete, 5 plies": (KIWIPETE, 5),
}
PEERS = ["cozy-chess", "laura_core"]
GAMES = 20
CHANGES = 300

Measure = Callable[[], float]


def ratio(first: Measure, second: Measure) -> str:
    logs = [log(first() / second()) for _ in range(ROUNDS)]
    centre, error = mean(logs), STUDENT_95 * stdev(logs) / sqrt(ROUNDS)
    return f"{exp(centre):.2f} ({exp(centre - error):.2f} to {exp(centre + error):.2f})"


def build(*arguments: str) -> str:
    return darkswitch("build", *arguments).strip()


def run(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_for(engine: str, setup: list[str], commands: list[str], last_word: str) -> float:
    """The time from the commands to the line that starts with `last_word`, once the engine is ready."""
    pipe = subprocess.PIPE
    with subprocess.Popen([engine], stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin and process.stdout
        for lines, word in (([*setup, "isready"], "readyok"), (commands, last_word)):
            start = time.perf_counter()
            print(*lines, sep="\n", file=process.stdin, flush=True)
            next(line for line in process.stdout if line.startswith(word))
        return time.perf_counter() - start


def perft(peer: str) -> str:
    def theirs(fen: str, depth: int) -> float:
        return min(float(run(peer, name, str(depth), fen).split()[1]) for name in PEERS)

    def ours(engine: str, fen: str, depth: int) -> float:
        return seconds_for(engine, [f"position fen {fen}"], [f"go perft {depth}"], "Nodes")

    engines = [build("darkthought"), build("darkthought+storage.board=stacked")]
    rows = ["| Position | One board | A board for each ply |", "|---|--:|--:|"]
    for name, test in PERFTS.items():
        cells = [ratio(partial(theirs, *test), partial(ours, it, *test)) for it in engines]
        rows.append(f"| {name} | {' | '.join(cells)} |")
    return "\n".join(rows)


def threads(engine: str) -> str:
    def speed(count: int) -> float:
        setup = [f"setoption name Threads value {count}", f"position fen {KIWIPETE}"]
        return float(re.findall(r" nps (\d+)", run(engine, *setup, "go movetime 1000"))[-1])

    return ratio(partial(speed, 2), partial(speed, 1))


def short_games(engine: str) -> str:
    def in_games() -> float:
        with tempfile.TemporaryDirectory() as folder:
            start = cpu_seconds()
            limits = ["--nodes", "1000", "--for", "2:nodes=999", "--option", "Hash=1"]
            darkswitch("match", engine, engine, *limits, "--games", GAMES, "--out", folder)
            pgn = Path(folder, "games.pgn").read_text(encoding="utf-8")
            return (cpu_seconds() - start) / sum(map(int, re.findall(r"\bn=(\d+)", pgn)))

    def in_bench() -> float:
        start = cpu_seconds()
        nodes = int(run(engine, "bench").split()[-4])
        return (cpu_seconds() - start) / nodes

    return ratio(in_games, in_bench)


def twin_changes(twin: str) -> str:
    def cost(before: list[str]) -> float:
        games = [*before, "ucinewgame", "go depth 1"] * CHANGES
        return seconds_for(twin, [], [*games, "go perft 1"], "Nodes")

    changes = [f"setoption name null_move.reduction value {value}" for value in (2, 3)]
    return ratio(partial(cost, changes), partial(cost, []))


def engine_ratios() -> str:
    engine, twin = build("flagship"), build("flagship", "--live")
    rows = {
        "Nodes a second of two threads, over one": threads(engine),
        "CPU time a node in games at 1,000 nodes a move, with the runner, over `bench`": (
            short_games(engine)
        ),
        "Time for the live twin to change two switches and begin a game, over only beginning one": (
            twin_changes(twin)
        ),
    }
    lines = [f"| {name} | {figure} |" for name, figure in rows.items()]
    return "\n".join(["| Of the flagship | Ratio |", "|---|--:|", *lines])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--perft-peer", help="measure perft instead, against this program")
    peer = parser.parse_args().perft_peer
    name, table = ("perft", perft(peer)) if peer else ("engine", engine_ratios())
    print(table)
    replace_figure(ROOT / "docs" / "speed.md", name, table)


if __name__ == "__main__":
    main()
