#!/usr/bin/env python3
"""Measure the first chess programs, and write the results into docs/pioneers.md."""

from __future__ import annotations

import argparse
import hashlib
import json
import math
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from figure import ROOT, darkswitch, hardware, replace_figure
from heinz import table

# Alpha-beta plays the moves of minimax in a small part of the time.
FAST = "+search.algorithm=alpha-beta"
SELECTIVE = f"bernstein{FAST}"
FULL_WIDTH = f"bernstein{FAST}+plausible_moves.enabled=false"
SEARCHES = {"Seven moves": SELECTIVE, "Full width": FULL_WIDTH}
# Plies for seven moves and for full width that give the former somewhat more leaves.
DUELS = ((4, 2), (6, 3))

GLENNIE = """
e2e4 e7e5 b1c3 g8f6 d2d4 f8b4 g1f3 d7d6 c1d2 b8c6 d4d5 c6d4 h2h4 c8g4 a2a4 d4f3 g2f3 g4h5 f1b5 c7c6
d5c6 e8g8 c6b7 a8b8 b5a6 d8a5 d1e2 f6d7 h1g1 d7c5 g1g5 h5g6 a6b5 c5b7 e1c1 b7c5 b5c6 f8c8 c6d5 b4c3
d2c3 a5a4 c1d2 c5e6 g5g4 e6d4 e2d3 d4b5 d5b3 a4a6 b3c4 g6h5 g4g3 a6a4 c4b5 a4b5 d3d6 c8d8
"""
IBM_704 = """
e2e4 e7e5 f1c4 b7b6 d2d3 g8f6 c1g5 c8b7 g5f6 d8f6 g1f3 c7c6 e1g1 d7d5 e4d5 c6d5 c4b5 b8c6 c2c4 d5c4
b5c6 f6c6 d3c4 e5e4 f3g5 c6g6 g5h3 e4e3 f2f3 f8c5 f1e1 e8g8 b1c3 e3e2 h3f2 b7f3 g2g3 e2d1q c3d1 g6c2
b2b3 a8d8 h2h4 d8d1
"""
# Leaves are counted before every second move of the IBM 704.
LEAF_STRIDE = 4

Report = dict[str, Any]


@dataclass(frozen=True)
class Entrant:
    name: str
    player: str
    depth: int


FIELD = (
    Entrant("shannon-a", f"shannon-a{FAST}", 4),
    Entrant("shannon-b", "shannon-b", 4),
    Entrant("turochamp", "turochamp", 2),
    Entrant("maniac", f"maniac{FAST}", 4),
    Entrant("bernstein", SELECTIVE, 4),
    Entrant("darkthought", "darkthought", 2),
)


@dataclass(frozen=True)
class Lab:
    games: int
    round_robin_games: int
    max_depth: int
    flags: list[str]
    runs: Path

    def match(self, entrants: Sequence[Entrant], games: int) -> Report:
        """Plays the games that an earlier run of the same binaries has left to play."""
        players = [entrant.player for entrant in entrants]
        terms = []
        for number, entrant in enumerate(entrants, 1):
            terms += ["--for", f"{number}:depth={entrant.depth}"]
            terms += ["--for", f"{number}:name={entrant.name}"]
        # A binary's path holds the hash of its settings and of the engine's source.
        identity = f"{darkswitch('build', *players)} {terms}".encode()
        folder = self.runs / hashlib.sha256(identity).hexdigest()[:16]
        flags = ["--games", str(games), "--out", str(folder), "--json", *self.flags]
        report: Report = json.loads(darkswitch("match", *players, *terms, *flags))
        return report

    def duel(self, first: tuple[str, int], second: tuple[str, int]) -> Report:
        report = self.match([Entrant("first", *first), Entrant("second", *second)], self.games)
        pairing: Report = report["pairings"][0]
        if pairing["games"] in (pairing["wins"], pairing["losses"]):
            raise SystemExit(f"{first} v {second} was a clean sweep, which has no Elo: add --games")
        return pairing


def ask(player: str, games: Sequence[Sequence[str]], go: str, last: str) -> Iterator[list[str]]:
    """For the end of each game, the lines that answer `go`, up to the one that begins with `last`."""
    binary = darkswitch("build", player).strip()
    pipe = subprocess.PIPE
    with subprocess.Popen([binary], stdin=pipe, stdout=pipe, text=True) as engine:
        assert engine.stdin and engine.stdout
        for moves in games:
            engine.stdin.write(f"ucinewgame\nposition startpos moves {' '.join(moves)}\n{go}\n")
            engine.stdin.flush()
            lines = [engine.stdout.readline()]
            while not lines[-1].startswith(last):
                if not lines[-1] or lines[-1].startswith("info string"):
                    raise SystemExit(f"{player} did not answer `{go}`: {lines[-1]}")
                lines.append(engine.stdout.readline())
            yield lines


def field(line: str, name: str) -> str:
    words = line.split()
    return words[words.index(name) + 1]


def before_whites_moves(game: str, stride: int = 2) -> list[list[str]]:
    moves = game.split()
    return [moves[:ply] for ply in range(0, len(moves), stride)]


def historical_moves(_: Lab) -> str:
    rows = []
    for name, title, game in (
        ("turochamp", "Turochamp v Glennie, 1952", GLENNIE),
        ("bernstein", "IBM 704 v a skilled player, 1958", IBM_704),
    ):
        answers = ask(name, before_whites_moves(game), "go", "bestmove")
        ours = [field(lines[-1], "bestmove") for lines in answers]
        theirs = game.split()[::2]
        differing = [str(n) for n, (a, b) in enumerate(zip(ours, theirs, strict=True), 1) if a != b]
        repeated = f"{len(theirs) - len(differing)} of {len(theirs)}"
        rows.append([title, f"`{name}`", repeated, ", ".join(differing)])
    return table(["Game", "Personality", "Moves repeated", "Differs at move"], rows)


def selective_leaves(lines: list[str], depth: int) -> int:
    """Minimax visits the whole tree in each iteration, so what one adds to the last is its leaves."""
    nodes = {int(field(line, "depth")): int(field(line, "nodes")) for line in lines[:-1]}
    return (nodes[depth] - nodes[depth - 1]) - (nodes[depth - 1] - nodes[depth - 2])


def leaves(_: Lab) -> str:
    games = before_whites_moves(IBM_704, LEAF_STRIDE)
    searches = list(ask("bernstein", games, "go depth 6", "bestmove"))
    selective = [sum(selective_leaves(lines, depth) for lines in searches) for depth in (4, 6)]
    perfts = (ask("bernstein", games, f"go perft {depth}", "Nodes searched") for depth in (4, 6))
    full = [sum(int(lines[-1].split()[-1]) for lines in answers) for answers in perfts]
    rows = [
        [name, *(f"{total / len(games):,.0f}" for total in totals), f"{totals[1] / totals[0]:,.0f}"]
        for name, totals in zip(SEARCHES, (selective, full), strict=True)
    ]
    counts = table(["Search", "Leaves at 4 plies", "Leaves at 6 plies", "Growth"], rows)
    return f"{counts}\n\nMeans over {len(games)} positions of the IBM 704's published game."


def elo(value: float, error: float) -> str:
    return f"{value:+.0f} ± {error:.0f}"


def elo_per_ply(lab: Lab) -> str:
    depths = range(2, lab.max_depth)
    rows = []
    for name, player in SEARCHES.items():
        steps = [lab.duel((player, depth + 1), (player, depth)) for depth in depths]
        mean = sum(step["elo"] for step in steps) / len(steps)
        error = math.hypot(*(step["elo_error"] for step in steps)) / len(steps)
        cells = [elo(step["elo"], step["elo_error"]) for step in steps]
        rows.append([name, *cells, elo(mean, error)])
    header = ["Search", *(f"{depth + 1} v {depth} plies" for depth in depths), "Mean"]
    return f"{table(header, rows)}\n\n{steps[0]['games']} games for each step."


def equal_effort(lab: Lab) -> str:
    rows = []
    for selective, full in DUELS:
        duel = lab.duel((SELECTIVE, selective), (FULL_WIDTH, full))
        results = f"+{duel['wins']} ={duel['draws']} -{duel['losses']}"
        rows.append(
            [f"{selective} plies", f"{full} plies", results, elo(duel["elo"], duel["elo_error"])]
        )
    return table(["Seven moves", "Full width", "Result for seven moves", "Elo"], rows)


def round_robin(lab: Lab) -> str:
    report = lab.match(FIELD, lab.round_robin_games)
    points = {}
    for pairing in report["pairings"]:
        player, opponent = pairing["player"], pairing["opponent"]
        points[player, opponent] = f"{pairing['wins'] + pairing['draws'] / 2:g}"
        points[opponent, player] = f"{pairing['losses'] + pairing['draws'] / 2:g}"
    ranking = sorted(report["players"], key=lambda player: -player["rating"])
    depths = {entrant.name: entrant.depth for entrant in FIELD}
    rows = [
        [
            f"{place}. `{player['name']}`",
            str(depths[player["name"]]),
            elo(player["rating"], player["rating_error"]),
            *(points.get((player["name"], other["name"]), "") for other in ranking),
        ]
        for place, player in enumerate(ranking, 1)
    ]
    header = ["Personality", "Plies", "Rating", *(f"v {n + 1}" for n in range(len(ranking)))]
    return f"{table(header, rows)}\n\nPoints from {report['pairings'][0]['games']} games a pairing."


EXPERIMENTS = {
    "moves": historical_moves,
    "leaves": leaves,
    "round-robin": round_robin,
    "plies": elo_per_ply,
    "effort": equal_effort,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--experiment", choices=EXPERIMENTS, action="append", help="repeatable (default: all)"
    )
    parser.add_argument("--games", type=int, default=100, help="for each match of two")
    parser.add_argument("--round-robin-games", type=int, default=40, help="for each pairing")
    parser.add_argument("--max-depth", type=int, choices=range(3, 9), default=5)
    parser.add_argument("--jobs", type=int, help="games played at once")
    parser.add_argument("--runs", type=Path, default=ROOT / "target" / "pioneers")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "pioneers.md")
    args = parser.parse_args()
    flags = ["--jobs", str(args.jobs)] if args.jobs else []
    lab = Lab(args.games, args.round_robin_games, args.max_depth, flags, args.runs)
    method = f"Measured with {darkswitch('--version').strip()} on {hardware()}."
    replace_figure(args.page, "pioneers-method", method)
    for experiment in args.experiment or EXPERIMENTS:
        figure = EXPERIMENTS[experiment](lab)
        replace_figure(args.page, f"pioneers-{experiment}", figure)
        print(f"{experiment}\n{figure}\n", flush=True)


if __name__ == "__main__":
    main()
