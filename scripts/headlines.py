#!/usr/bin/env python3
"""Measure the headline figures of the last commit, and add them to docs/results.md as a section.

It needs an idle machine, and Debian's stockfish, ethereal-chess and glaurung. The matches are kept
under runs/, so the same command resumes.
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

from common import ROOT, darkswitch, hardware

RESULTS = ROOT / "docs" / "results.md"
HEADING = "\n## Strength and speed\n"
LAST_RELEASE = "flagship@756c524"
STOCKFISH = "/usr/games/stockfish"
ETHEREAL = "/usr/games/ethereal-chess"
GLAURUNG = "/usr/games/glaurung"


class Comparison(NamedTuple):
    player: str
    opponent: str
    flags: tuple[str, ...] = ()
    remark: str = ""


MATCHES = [
    Comparison("flagship", STOCKFISH),
    Comparison("flagship", STOCKFISH, ("--for", "2:option.Use NNUE=false"), " without its network"),
    Comparison("flagship", LAST_RELEASE),
    Comparison("classical", ETHEREAL, ("--for", "2:option.MoveOverhead=10")),
]
SPEEDS = [
    Comparison("flagship", ETHEREAL),
    Comparison("darkthought", GLAURUNG, ("--option", "Threads=1", "--option", "OwnBook=false")),
]


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()


def opponent_name(opponent: str) -> str:
    """An outside engine's own name, which includes its version."""
    if opponent == LAST_RELEASE:
        return f"`{opponent}`"
    answer = subprocess.check_output([opponent], input="uci\nquit\n", text=True)
    return str(re.findall(r"^id name (.+)", answer, re.MULTILINE)[0].strip())


def elo(command: list[str], folder: Path) -> str:
    report = json.loads(darkswitch(*command, "--source", ROOT, "--out", folder, "--json"))
    (pairing,) = report["pairings"]
    if pairing["elo"] is None:
        figure = "+{wins} ={draws} -{losses}".format_map(pairing)
    else:
        figure = "{elo:+.0f} ± {elo_error:.0f} Elo".format_map(pairing)
    warnings = ", ".join(report["warning_kinds"])
    return f"{figure} ({warnings})" if warnings else figure


def speed(command: list[str]) -> str:
    _, ours = json.loads(darkswitch(*command, "--source", ROOT, "--json"))["players"]
    gain = ours["speed"]["ratio"] - 1
    error = 100 * (ours["speed"]["high"] - ours["speed"]["low"]) / 2
    return f"{gain:+.0%} ± {error:.0f} nodes a second, at {ours['nps'] / 1e6:.2f} million"


def section(commit: str, book: Path, games: int, rounds: int) -> str:
    names = {each.opponent: opponent_name(each.opponent) for each in MATCHES + SPEEDS}
    terms = ["--tc", "2+0.02", "--adjudicate", "--option", "Hash=16", "--games", str(games)]
    # The page names the book, and not where this machine keeps it.
    commands = [f"terms={shlex.quote(' '.join([*terms, '--book', book.name]))}"]
    figures = []
    for number, (player, opponent, flags, _) in enumerate(MATCHES, start=1):
        command = ["match", player, opponent, *flags]
        commands.append(f"darkswitch {shlex.join(command)} $terms")
        folder = ROOT / "runs" / f"headlines-{commit}" / str(number)
        figures.append(elo([*command, *terms, "--book", str(book)], folder))
    for player, opponent, flags, _ in SPEEDS:
        command = ["bench", opponent, player, *flags, "--rounds", str(rounds)]
        commands.append(f"darkswitch {shlex.join(command)}")
        figures.append(speed(command))
    rows = [
        f"| `{each.player}` | {names[each.opponent]}{each.remark} | {figure} |"
        for each, figure in zip(MATCHES + SPEEDS, figures, strict=True)
    ]
    table = ["| Player | Opponent | Result |", "|---|---|--:|", *rows]
    heading = f"### Commit {commit}, {hardware()}"
    return "\n".join([heading, "", "```sh", *commands, "```", "", *table, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, help="the first 30,000 lines of UHO_4060_v4.epd")
    parser.add_argument("--games", type=int, default=400, help="of each match (default: 400)")
    parser.add_argument("--rounds", type=int, default=4, help="of each bench (default: 4)")
    args = parser.parse_args()
    if git("status", "--porcelain", "--", ".", ":!docs", ":!README.md"):
        raise SystemExit("commit your changes first: a figure belongs to a commit")
    for engine in (STOCKFISH, ETHEREAL, GLAURUNG):
        if not Path(engine).exists():
            raise SystemExit(f"no {engine}: install Debian's package of that name")
    text = section(git("rev-parse", "--short=7", "HEAD"), args.book, args.games, args.rounds)
    print(text)
    page = RESULTS.read_text(encoding="utf-8")
    newest = page.index("\n### ", page.index(HEADING))
    RESULTS.write_text(f"{page[:newest]}\n{text}{page[newest:]}", encoding="utf-8")


if __name__ == "__main__":
    main()
