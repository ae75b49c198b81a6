#!/usr/bin/env python3
"""Play the ladder of matches that rates the levels, and print the ratings."""

from __future__ import annotations

import argparse
import json
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from common import darkswitch

# Each level, and its games against the next. Those of the strong levels are dear.
LEVELS = {
    900: 400,
    1200: 400,
    1500: 400,
    1800: 300,
    2100: 200,
    2400: 120,
    2700: 60,
    3000: 40,
    3300: 0,
}
# Stockfish 15.1 picks its move at a depth that follows from its rating, so no clock is needed.
STOCKFISH_DEPTHS = {1350: 2, 1500: 3, 1800: 6, 2100: 9}
ANCHORS = [(1350, 1200, 200), (1500, 1500, 200), (1800, 1800, 140), (2100, 2400, 40)]
# Its ratings are further apart than they say from there on, so only these set the scale.
SCALE = [1350, 1500, 1800]
# Each pioneer's historical depth, and the level that it meets.
PIONEERS = {
    "turochamp": (2, 1200),
    "shannon-a": (4, 1200),
    "shannon-b": (4, 1500),
    "maniac": (4, 1500),
    "bernstein": (4, 1200),
}
PIONEER_GAMES = 40
# It plays the same moves as minimax, sooner.
ALPHA_BETA = "+search.algorithm=alpha-beta"


class Player(NamedTuple):
    name: str
    spelling: str
    settings: list[str]


def at_rating(elo: int) -> list[str]:
    return ["option.UCI_LimitStrength=true", f"option.UCI_Elo={elo}"]


def level(elo: int) -> Player:
    return Player(f"level-{elo}", "flagship", at_rating(elo))


def pairings(stockfish: str) -> list[tuple[Player, Player, int]]:
    ladder = [(level(high), level(low), LEVELS[low]) for low, high in pairwise(LEVELS)]
    for elo, opponent, games in ANCHORS:
        settings = [*at_rating(elo), f"depth={STOCKFISH_DEPTHS[elo]}"]
        ladder.append((Player(f"stockfish-{elo}", stockfish, settings), level(opponent), games))
    for name, (depth, opponent) in PIONEERS.items():
        pioneer = Player(name, name + ALPHA_BETA, [f"depth={depth}"])
        ladder.append((pioneer, level(opponent), PIONEER_GAMES))
    return ladder


def play(first: Player, second: Player, games: int, folder: Path) -> Path:
    out = folder / f"{first.name}-{second.name}"
    flags = ["--depth", "60", "--max-moves", "200", "--option", "Hash=2"]
    for number, player in enumerate((first, second), start=1):
        for setting in (f"name={player.name}", *player.settings):
            flags += ["--for", f"{number}:{setting}"]
    darkswitch("match", first.spelling, second.spelling, *flags, "--games", games, "--out", out)
    return out


def table(folders: list[Path]) -> str:
    players = json.loads(darkswitch("report", *folders, "--pool", "--json"))["players"]
    ratings = {player["name"]: player["rating"] for player in players}
    shift = mean(elo - ratings[f"stockfish-{elo}"] for elo in SCALE)
    rows = [
        f"| {it['name']} | {it['games']} | {it['rating'] + shift:.0f} ± {it['rating_error']:.0f} |"
        for it in sorted(players, key=lambda it: -it["rating"])
    ]
    return "\n".join(["| Player | Games | Rating |", "|---|--:|--:|", *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the games, so that a second call resumes")
    parser.add_argument("--stockfish", default="/usr/games/stockfish")
    args = parser.parse_args()
    folders = [play(*pairing, args.folder) for pairing in pairings(args.stockfish)]
    print(table(folders))


if __name__ == "__main__":
    main()
