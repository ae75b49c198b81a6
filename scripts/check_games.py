#!/usr/bin/env python3
"""Check whole games with python-chess.

It drives emitted binaries, checking every move and PV. Then it replays the PGN of tournaments
between them and outside engines, and compares each result with its own reading of the rules.
"""

from __future__ import annotations

import argparse
import logging
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import chess.engine
import chess.pgn
from common import darkswitch

RANDOM_PLIES = 4
OPPONENTS = [f"/usr/games/{name}" for name in ("stockfish", "glaurung", "ethereal-chess")]


class Fault(Exception):
    """The engine broke a rule of the game or of the protocol."""


class Complaints(logging.Handler):
    """python-chess logs an illegal PV or ponder move, and carries on."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_repetition(3) or board.halfmove_clock >= 100


def check_reply(board: chess.Board, reply: chess.engine.PlayResult) -> None:
    line, score = reply.info.get("pv"), reply.info.get("score")
    if not line or score is None or line[0] != reply.move:
        raise Fault(f"bestmove {reply.move} does not follow a scored PV that begins with it")
    end = board.copy()
    for move in line:
        if is_over(end):
            raise Fault(f"the PV {board.variation_san(line)} goes on after the game has ended")
        end.push(move)
    mate = score.relative.mate()
    exact = not (reply.info.get("lowerbound") or reply.info.get("upperbound"))
    if (
        mate is not None
        and exact
        and not (end.is_checkmate() and len(line) == 2 * abs(mate) - (mate > 0))
    ):
        raise Fault(f"the PV {board.variation_san(line)} is not a mate in {mate}")


def opening(rng: random.Random, chess960: bool) -> chess.Board:
    board = chess.Board.from_chess960_pos(rng.randrange(960)) if chess960 else chess.Board()
    while board.ply() < RANDOM_PLIES and not is_over(board):
        board.push(rng.choice(list(board.legal_moves)))
    return board


def play(binary: str, board: chess.Board, ponder: bool, args: argparse.Namespace) -> None:
    increment, clocks = args.increment, {chess.WHITE: args.base, chess.BLACK: args.base}
    start = chess.engine.SimpleEngine.popen_uci
    with start(binary) as white, start(binary) as black:
        for engine in (white, black):
            engine.configure(dict(option.split("=", 1) for option in args.option))
        while not is_over(board):
            engine = white if board.turn == chess.WHITE else black
            limit = chess.engine.Limit(
                white_clock=clocks[chess.WHITE],
                black_clock=clocks[chess.BLACK],
                white_inc=increment,
                black_inc=increment,
            )
            started = time.monotonic()
            reply = engine.play(board, limit, ponder=ponder, info=chess.engine.INFO_ALL)
            clocks[board.turn] -= time.monotonic() - started
            if clocks[board.turn] < 0:
                raise Fault("it lost on time")
            clocks[board.turn] += increment
            check_reply(board, reply)
            board.push(reply.info["pv"][0])
        white.quit()
        black.quit()


def drive(player: str, args: argparse.Namespace) -> None:
    binary = darkswitch("build", player).strip()
    rng, complaints = random.Random(args.seed), Complaints()
    logging.getLogger("chess.engine").addHandler(complaints)
    for number in range(args.games):
        board, ponder = opening(rng, chess960=number % 2 == 1), number % 4 >= 2
        rules = "Chess960" if board.chess960 else "classical"
        label = f"{player}, {rules}{', pondering' if ponder else ''}"
        try:
            play(binary, board, ponder, args)
            if complaints.messages:
                raise Fault(complaints.messages[0])
        except (Fault, chess.engine.EngineError, TimeoutError) as fault:
            moves = " ".join(move.uci() for move in board.move_stack)
            raise SystemExit(
                f"{label}: {fault}\nposition fen {board.root().fen()} moves {moves}"
            ) from None
        print(f"{label}: {board.result(claim_draw=True)} after {board.ply()} plies", flush=True)


def ruling(board: chess.Board) -> tuple[str, str] | None:
    """The result and its reason, if the rules end the game here."""
    if board.is_checkmate():
        return ("0-1", "Black mates") if board.turn == chess.WHITE else ("1-0", "White mates")
    draws = {
        "stalemate": board.is_stalemate(),
        "insufficient mating material": board.is_insufficient_material(),
        "fifty moves rule": board.halfmove_clock >= 100,
        "3-fold repetition": board.is_repetition(3),
    }
    return next((("1/2-1/2", f"Draw by {name}") for name, holds in draws.items() if holds), None)


def replay(game: chess.pgn.Game) -> str:
    """Check one game that was played to its end, and return how it ended."""
    if game.errors:
        raise Fault(str(game.errors[0]))
    board = game.board()
    for move in game.mainline_moves():
        if early := ruling(board):
            raise Fault(f"it goes on after {early[1]}")
        board.push(move)
    end, comment = ruling(board), " ".join(" ".join(game.end().comments).split())
    if end is None or not comment.endswith(end[1]):
        raise Fault(f"it ends with {{{comment}}}, where the rules say {end}")
    due = {"Result": end[0], "Termination": "normal", "PlyCount": str(len(board.move_stack))}
    for tag, value in due.items():
        if game.headers[tag] != value:
            raise Fault(f"its {tag} is {game.headers[tag]}, not {value}")
    return end[1]


def tournament(players: list[str], pairs: int, *flags: str | int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        darkswitch("match", *players, "--games", 2 * pairs, "--out", folder, *flags)
        endings: Counter[str] = Counter()
        with Path(folder, "games.pgn").open(encoding="utf-8") as file:
            while (game := chess.pgn.read_game(file)) is not None:
                try:
                    endings[replay(game)] += 1
                except Fault as fault:
                    raise SystemExit(f"{game}\n\nThis game is wrong: {fault}") from None
    if endings.total() != pairs * len(players) * (len(players) - 1):
        raise SystemExit(f"the tournament holds {endings.total()} games")
    print(f"{endings.total()} games replayed: {dict(endings.most_common())}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("players", nargs="*", default=["flagship", "darkthought"], metavar="PLAYER")
    add("--games", type=int, default=8, help="driven, for each player (default: 8)")
    add("--base", type=float, default=2.0, help="seconds on each clock (default: 2)")
    add("--increment", type=float, default=0.02, help="seconds a move (default: 0.02)")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="for the driven games")
    add("--opponents", nargs="*", default=OPPONENTS, help="(default: three of Debian's engines)")
    add("--pairs", type=int, default=2, help="for each pairing of a tournament (default: 2)")
    add("--depth", type=int, default=4, help="of a tournament's searches (default: 4)")
    add("--seed", type=int, default=1)
    args = parser.parse_args()
    for player in args.players if args.games else []:
        drive(player, args)
    for rules in ([], ["--chess960"]) if args.pairs else []:
        flags = ["--depth", args.depth, "--seed", args.seed, "--option", "Hash=16", *rules]
        tournament(args.players + args.opponents, args.pairs, *flags)


if __name__ == "__main__":
    main()
