#!/usr/bin/env python3
"""Have python-chess drive emitted binaries through whole games, checking every move and PV."""

from __future__ import annotations

import argparse
import logging
import random
import time

import chess.engine
from figure import darkswitch

RANDOM_PLIES = 4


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


def play(binary: str, board: chess.Board, ponder: bool, base: float, increment: float) -> None:
    clocks = {chess.WHITE: base, chess.BLACK: base}
    start = chess.engine.SimpleEngine.popen_uci
    with start(binary) as white, start(binary) as black:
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="*", default=["flagship", "darkthought"], metavar="PLAYER")
    parser.add_argument("--games", type=int, default=8, help="for each player (default: 8)")
    parser.add_argument(
        "--base", type=float, default=2.0, help="seconds on each clock (default: 2)"
    )
    parser.add_argument(
        "--increment", type=float, default=0.02, help="seconds a move (default: 0.02)"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, complaints = random.Random(args.seed), Complaints()
    logging.getLogger("chess.engine").addHandler(complaints)
    for player, binary in zip(
        args.players, darkswitch("build", *args.players).splitlines(), strict=True
    ):
        for number in range(args.games):
            board, ponder = opening(rng, chess960=number % 2 == 1), number % 4 >= 2
            label = f"{player}, {'Chess960' if board.chess960 else 'classical'}{', pondering' if ponder else ''}"
            try:
                play(binary, board, ponder, args.base, args.increment)
                if complaints.messages:
                    raise Fault(complaints.messages[0])
            except (Fault, chess.engine.EngineError, TimeoutError) as fault:
                moves = " ".join(move.uci() for move in board.move_stack)
                raise SystemExit(
                    f"{label}: {fault}\nposition fen {board.root().fen()} moves {moves}"
                ) from None
            print(f"{label}: {board.result(claim_draw=True)} after {board.ply()} plies", flush=True)


if __name__ == "__main__":
    main()
