#!/usr/bin/env python3
"""Measure the flagship against other engines, itself and mate problems, for docs/flagship.md."""

from __future__ import annotations

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from figure import ROOT, darkswitch, hardware, replace_figure

# Each with its UCI options and its games.
OPPONENTS = {
    "glaurung": (("Threads=1", "OwnBook=false"), 400),
    "ethereal-chess": (("MoveOverhead=10",), 400),
    "stockfish": ((), 100),
}
FAULTS = ("time", "illegal_move", "disconnection", "stall")


@dataclass(frozen=True)
class Arena:
    book: Path
    runs: Path

    def match(self, name: str, *arguments: str | int | Path) -> dict[str, Any]:
        common = ("--book", self.book, "--adjudicate", "--option", "Hash=16", "--json")
        result: dict[str, Any] = json.loads(
            darkswitch("match", *arguments, *common, "--out", self.runs / name)
        )
        return result


def forfeits(player: dict[str, Any]) -> int:
    endings = player["endings"].items()
    return sum(games["losses"] for cause, games in endings if cause in FAULTS)


def score(result: dict[str, Any]) -> str:
    pairing = result["pairings"][0]
    record = f"+{pairing['wins']} ={pairing['draws']} -{pairing['losses']}"
    return f"{record} | {pairing['elo']:+.0f} ± {pairing['elo_error']:.0f}"


def opponents(arena: Arena, engines: Path) -> str:
    rows = ["| Opponent | Games | Elo | Our forfeits | Theirs |", "|---|---|--:|--:|--:|"]
    for name, (options, games) in OPPONENTS.items():
        own = [word for option in options for word in ("--for", f"2:option.{option}")]
        result = arena.match(
            name, "flagship", engines / name, "--tc", "2+0.02", "--games", games, *own
        )
        ours, theirs = result["players"]
        rows.append(
            f"| {theirs['name']} | {score(result)} | {forfeits(ours)} | {forfeits(theirs)} |"
        )
    return "\n".join([*rows, "", f"On {hardware()}."])


def threads(arena: Arena, games: int) -> str:
    two = ("--for", "1:option.Threads=2", "--for", "1:name=two", "--for", "2:name=one")
    result = arena.match(
        "threads", "flagship", "flagship", "--tc", "1+0.01", "--games", games, "--jobs", 1, *two
    )
    return f"| Threads | Games | Elo |\n|---|---|--:|\n| Two against one | {score(result)} |"


def mates(suites: Path) -> str:
    rows = [
        "| Suite | Limit | Known mates | Found | At the known length | Doubtful |",
        "|---|---|--:|--:|--:|--:|",
    ]
    for suite, limit in (("mate-in-2.epd", 100_000), ("mates2000.epd", 100_000)):
        output = darkswitch("suite", "flagship", suites / suite, "--nodes", limit, "--json")
        counts = json.loads(output)["players"][0]["mates"]
        cells = " | ".join(str(counts[key]) for key in ("known", "found", "fastest", "doubtful"))
        rows.append(f"| {suite} | {limit:,} nodes | {cells} |")
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("opponents", "threads", "mates"))
    parser.add_argument("folder", type=Path, help="holds books/ and suites/")
    parser.add_argument("--engines", type=Path, default=Path("/usr/games"))
    parser.add_argument("--games", type=int, default=100, help="of the match of threads")
    parser.add_argument("--runs", type=Path, default=ROOT / "target" / "flagship")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "flagship.md")
    args = parser.parse_args()
    arena = Arena(args.folder / "books" / "UHO_4060_v4-first30000.epd", args.runs)
    if args.part == "opponents":
        figure = opponents(arena, args.engines)
    elif args.part == "threads":
        figure = threads(arena, args.games)
    else:
        figure = mates(args.folder / "suites")
    print(figure)
    replace_figure(args.page, f"flagship-{args.part}", figure)


if __name__ == "__main__":
    main()
