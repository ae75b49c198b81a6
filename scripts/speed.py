#!/usr/bin/env python3
"""Time perft and search beside their peers, in interleaved runs, and fill in docs/speed.md."""

from __future__ import annotations

import argparse
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from figure import ROOT, darkswitch, hardware, replace_figure

PERFT = {
    "Start": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
    "Kiwipete": (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        5,
        193_690_690,
    ),
}
POSITIONS = (
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 4 8",
    PERFT["Kiwipete"][0],
    "2r2rk1/1b2qppp/p3pn2/1p6/3N4/1BP2Q2/PP3PPP/3RR1K1 b - - 3 19",
    "8/5pk1/1P2p1p1/3pP2p/1r1P3P/5KP1/R4P2/8 w - - 1 44",
)
MOVETIME_MS = 400
HASH_MB = 16


@dataclass(frozen=True)
class Engine:
    process: subprocess.Popen[str]

    def ask(self, commands: str, last: str) -> str:
        """The output up to and including the line that begins with `last`."""
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            lines.append(line)
            if line.startswith(last):
                return "".join(lines)
        raise SystemExit(f"{self.process.args!r} ended before `{last}`")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


@contextmanager
def running(path: Path, threads: int = 1) -> Iterator[Engine]:
    pipe = subprocess.PIPE
    with subprocess.Popen([path], stdin=pipe, stdout=pipe, text=True) as process:
        engine = Engine(process)
        offered = engine.ask("uci", "uciok")
        options = {"Threads": threads, "Hash": HASH_MB, "OwnBook": "false"}
        settings = [f"setoption name {k} value {v}" for k, v in options.items() if k in offered]
        engine.ask("\n".join([*settings, "isready"]), "readyok")
        yield engine
        print("quit", file=process.stdin, flush=True)


def own_perft(path: Path, fen: str, depth: int, nodes: int) -> float:
    with running(path) as engine:
        start = time.perf_counter()
        output = engine.ask(f"position fen {fen}\ngo perft {depth}", "Nodes searched")
        seconds = time.perf_counter() - start
    if int(output.split()[-1]) != nodes:
        raise SystemExit(f"{path} miscounts {fen}")
    return nodes / seconds


def peer_perft(path: Path, peer: str, fen: str, depth: int) -> float:
    nodes, seconds = subprocess.check_output([path, peer, str(depth), fen], text=True).split()
    return int(nodes) / float(seconds)


def search_speed(path: Path, threads: int = 1) -> float:
    """Nodes a second by the engine's own last report on each position."""
    nodes = milliseconds = 0
    with running(path, threads) as engine:
        for fen in POSITIONS:
            engine.ask("ucinewgame\nisready", "readyok")
            output = engine.ask(f"position fen {fen}\ngo movetime {MOVETIME_MS}", "bestmove")
            last = [line for line in output.splitlines() if " nodes " in line and " time " in line][
                -1
            ]
            nodes += int(re.findall(r" nodes (\d+)", last)[0])
            milliseconds += int(re.findall(r" time (\d+)", last)[0])
    return 1000 * nodes / milliseconds


def interleave(runs: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    results = [{name: run() for name, run in runs.items()} for _ in range(rounds)]
    return {name: [result[name] for result in results] for name in runs}


@dataclass
class Targets:
    missed: list[str]

    def row(self, label: str, own: Sequence[float], peer: Sequence[float], least: float) -> str:
        ratios = [a / b for a, b in zip(own, peer, strict=True)]
        ratio = statistics.median(ratios)
        if ratio < least:
            self.missed.append(label)
        speeds = " | ".join(f"{statistics.median(side) / 1e6:.2f}" for side in (own, peer))
        return f"| {label} | {speeds} | {ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f}) | {least} |"


def header(subject: str) -> list[str]:
    return [
        f"| {subject} | Million nodes a second | The peer's | Ratio | Target |",
        "|---|--:|--:|--:|--:|",
    ]


def built(player: str) -> Path:
    return Path(darkswitch("build", player).strip())


def perft_table(peers: Path, rounds: int, targets: Targets) -> list[str]:
    boards = {"make/unmake": built("darkthought"), "copy-make": built("flagship")}
    rows = header("Position, board and faster peer")
    for title, (fen, depth, nodes) in PERFT.items():
        theirs = {
            p: partial(peer_perft, peers, p, fen, depth) for p in ("cozy-chess", "laura_core")
        }
        ours = {name: partial(own_perft, path, fen, depth, nodes) for name, path in boards.items()}
        speeds = interleave(theirs | ours, rounds)
        faster = max(theirs, key=lambda peer: statistics.median(speeds[peer]))
        for board in boards:
            label = f"{title} to depth {depth}, {board}, {faster}"
            rows.append(targets.row(label, speeds[board], speeds[faster], 1.25))
    return rows


def search_table(engines: Path, rounds: int, targets: Targets) -> list[str]:
    flagship = built("flagship")
    runs = {
        "`darkthought`": partial(search_speed, built("darkthought")),
        "Glaurung": partial(search_speed, engines / "glaurung"),
        "Ethereal": partial(search_speed, engines / "ethereal-chess"),
        "`flagship`": partial(search_speed, flagship),
        "two threads of `flagship`": partial(search_speed, flagship, 2),
    }
    speeds = interleave(runs, rounds)
    pairs = (
        ("`darkthought`", "Glaurung", 2.0),
        ("`flagship`", "Ethereal", 1.5),
        ("two threads of `flagship`", "`flagship`", 1.8),
    )
    rows = [targets.row(f"{a} against {b}", speeds[a], speeds[b], least) for a, b, least in pairs]
    return header("Search") + rows


def start_table(rounds: int, targets: Targets) -> list[str]:
    rows = ["| Engine | Start to `readyok`, ms | Peak MB beyond the table |", "|---|--:|--:|"]
    for name in ("darkthought", "flagship"):
        path, times, memory = built(name), [], 0.0
        for _ in range(rounds):
            start = time.perf_counter()
            with running(path) as engine:
                times.append(1000 * (time.perf_counter() - start))
                engine.ask(f"position fen {POSITIONS[0]}\ngo movetime {MOVETIME_MS}", "bestmove")
                memory = max(memory, engine.peak_megabytes() - HASH_MB)
        if statistics.median(times) >= 20 or memory >= 16:
            targets.missed.append(f"the start of {name}")
        rows.append(f"| `{name}` | {statistics.median(times):.1f} | {memory:.1f} |")
    return [*rows, "| Target | under 20 | under 16 |"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--perft-peer", type=Path, help="prints `NODES SECONDS` for PEER DEPTH FEN")
    parser.add_argument("--engines", type=Path, help="holds glaurung and ethereal-chess")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "speed.md")
    args = parser.parse_args()
    targets = Targets([])
    tables = {"start": start_table(args.rounds, targets)}
    if args.perft_peer:
        tables["perft"] = perft_table(args.perft_peer, args.rounds, targets)
    if args.engines:
        tables["search"] = search_table(args.engines, args.rounds, targets)
    for name, rows in tables.items():
        figure = "\n".join([*rows, "", f"Medians of {args.rounds} rounds on {hardware()}."])
        print(figure, end="\n\n")
        replace_figure(args.page, f"speed-{name}", figure)
    if targets.missed:
        raise SystemExit("missed: " + "; ".join(targets.missed))


if __name__ == "__main__":
    main()
