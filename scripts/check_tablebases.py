#!/usr/bin/env python3
"""Check that the flagship at depth 1 mates a perfect defender, from random won endings of four pieces.

python-chess defends, and sets the options that lichess-bot sets.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path

import chess.engine
from common import darkswitch

import chess
import chess.syzygy


def won_ending(tables: chess.syzygy.Tablebase, rng: random.Random) -> chess.Board:
    while True:
        board = chess.Board.empty()
        pieces = "Kk" + "".join(rng.choices("QRBNPqrbnp", k=2))
        for square, symbol in zip(rng.sample(chess.SQUARES, 4), pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn = rng.choice(chess.COLORS)
        if board.is_valid() and tables.probe_wdl(board) == 2:
            return board


def longest_defence(tables: chess.syzygy.Tablebase, board: chess.Board) -> chess.Move:
    def resistance(move: chess.Move) -> tuple[int, int]:
        board.push(move)
        worth = (-tables.probe_wdl(board), board.halfmove_clock + abs(tables.probe_dtz(board)))
        board.pop()
        return worth

    return max(list(board.legal_moves), key=resistance)


def convert(
    engine: chess.engine.SimpleEngine, tables: chess.syzygy.Tablebase, board: chess.Board
) -> None:
    start, winner = board.fen(), board.turn
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        if board.turn != winner:
            board.push(longest_defence(tables, board))
            continue
        limit = chess.engine.Limit(depth=1)
        reply = engine.play(board, limit, game=start, info=chess.engine.INFO_ALL)
        if not reply.move or not reply.info["tbhits"] or reply.info["wdl"].relative.wins != 1000:
            raise SystemExit(f"no win is seen in {board.fen()}, from {start}: {reply.info}")
        board.push(reply.move)
    if not board.is_checkmate() or board.turn == winner:
        raise SystemExit(f"{start} ended in {board.fen()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Syzygy tables of three and four pieces")
    parser.add_argument("--endings", type=int, default=300)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(1)
    with (
        chess.syzygy.open_tablebase(str(args.folder)) as tables,
        chess.engine.SimpleEngine.popen_uci(darkswitch("build", "flagship").strip()) as engine,
    ):
        engine.configure({"Move Overhead": 100, "Threads": args.threads, "Hash": 16})
        engine.configure({"SyzygyPath": str(args.folder), "UCI_ShowWDL": True})
        for _ in range(args.endings):
            convert(engine, tables, won_ending(tables, rng))
    print(f"ok: {args.endings} endings were won within the fifty-move rule")


if __name__ == "__main__":
    main()
