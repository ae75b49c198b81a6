#!/usr/bin/env python3
"""Play `attacker` against `positional`, and measure how their middlegames differ."""

from __future__ import annotations

import argparse
import json
import statistics
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import chess.pgn
from figure import ROOT, darkswitch, replace_figure

import chess

PLAYERS = ("attacker", "positional")
NODES = 10_000
# Before it the opening decides, and after it both styles play by the plain weights.
MIDDLEGAME_PLIES = range(10, 60)
VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def king_attacks(board: chess.Board, side: chess.Color) -> float:
    king = board.pieces(chess.KING, not side).pop()
    return sum(len(board.attackers(side, square)) for square in board.attacks(king))


def weak_pawns(board: chess.Board, side: chess.Color) -> float:
    files = [chess.square_file(square) for square in board.pieces(chess.PAWN, side)]
    isolated = sum(file - 1 not in files and file + 1 not in files for file in files)
    return isolated + len(files) - len(set(files))


def material(board: chess.Board, side: chess.Color) -> float:
    return sum(value * len(board.pieces(kind, side)) for kind, value in VALUES.items())


MEASURES: dict[str, Callable[[chess.Board, chess.Color], float]] = {
    "Attacks on the squares round the enemy king": king_attacks,
    "Checks in 100 moves": lambda board, _: 100 * board.is_check(),
    "Own pawns that are isolated or doubled": weak_pawns,
    "Own material, in pawns": material,
}


def means_by_pair(pgn: Path) -> dict[tuple[str, str], list[float]]:
    """For each measure and player, its mean over the positions after that player's moves."""
    samples: dict[str, dict[tuple[str, str], list[float]]] = defaultdict(lambda: defaultdict(list))
    with pgn.open(encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            board, pair = game.board(), samples[game.headers["Round"]]
            for ply, move in enumerate(game.mainline_moves()):
                side, capture = board.turn, board.is_capture(move)
                board.push(move)
                # In the middle of an exchange the material says nothing.
                if ply in MIDDLEGAME_PLIES and not capture:
                    player = game.headers["White" if side else "Black"]
                    for name, measure in MEASURES.items():
                        pair[name, player].append(measure(board, side))
    return {
        (name, player): [statistics.fmean(pair[name, player]) for pair in samples.values()]
        for name in MEASURES
        for player in PLAYERS
    }


def table(means: dict[tuple[str, str], list[float]]) -> list[str]:
    rows = [f"| Mean | `{PLAYERS[0]}` | `{PLAYERS[1]}` | Difference |", "|---|--:|--:|--:|"]
    for name in MEASURES:
        first, second = (means[name, player] for player in PLAYERS)
        gaps = [a - b for a, b in zip(first, second, strict=True)]
        error = 1.96 * statistics.stdev(gaps) / len(gaps) ** 0.5
        cells = " | ".join(f"{statistics.fmean(side):.2f}" for side in (first, second))
        rows.append(f"| {name} | {cells} | {statistics.fmean(gaps):+.2f} ± {error:.2f} |")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "flagship" / "styles")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "flagship.md")
    args = parser.parse_args()
    limits = ("--nodes", NODES, "--games", args.games, "--adjudicate")
    result = json.loads(darkswitch("match", *PLAYERS, *limits, "--out", args.out, "--json"))
    pairing = result["pairings"][0]
    elo = f"{pairing['elo']:+.0f} ± {pairing['elo_error']:.0f} Elo"
    summary = (
        f"{result['games']} games at {NODES:,} nodes a move, in which `{PLAYERS[0]}` scored {elo}."
    )
    figure = "\n".join([*table(means_by_pair(args.out / "games.pgn")), "", summary])
    print(figure)
    replace_figure(args.page, "flagship-styles", figure)


if __name__ == "__main__":
    main()
