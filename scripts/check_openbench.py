#!/usr/bin/env python3
"""Build the last commit as an OpenBench client does, and check what it asks of an engine."""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
import tomllib
import zipfile
from pathlib import Path

from common import ROOT

import chess

BENCH_SECONDS = 60
EXE = "Dev-0123ABCD"


def run(*command: str | Path, cwd: Path, timeout: float | None = None) -> str:
    return subprocess.run(
        command, cwd=cwd, timeout=timeout, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def require(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"failed: {what}")
    print(f"ok: {what}", flush=True)


def make(source: Path, keep: Path, *variables: str) -> Path:
    """Only the binary is kept."""
    folder = source / "scripts" / "openbench"
    run("make", "-j", f"EXE={EXE}", *variables, cwd=folder)
    keep.mkdir()
    return (folder / EXE).rename(keep / EXE)


def bench(engine: Path) -> int:
    last = run(engine, "bench", cwd=engine.parent, timeout=BENCH_SECONDS).splitlines()[-1]
    found = re.fullmatch(r"(\d+) nodes \d+ nps", last)
    if not found:
        raise SystemExit(f"failed: bench ends with {last!r}")
    return int(found[1])


def genfens(engine: Path, seed: int, book: str) -> list[str]:
    command = f"genfens 8 seed {seed} book {book} extra words"
    output = run(engine, command, "quit", cwd=engine.parent, timeout=15)
    fens: list[str] = re.findall(r"^info string genfens (.*)$", output, re.MULTILINE)
    valid = all(len(fen.split()) == 6 and chess.Board(fen).is_valid() for fen in fens)
    require(len(fens) == 8 and valid, f"{command} gives eight legal positions")
    return fens


def check_protocol(engine: Path) -> None:
    options = run(engine, "uci", cwd=engine.parent)
    for name in ("Threads", "Hash", "UCI_Chess960"):
        require(f"option name {name} " in options, f"{name} is an option")
    first, again, other = (genfens(engine, seed, "None") for seed in (2**63 + 1, 2**63 + 1, 7))
    require(first == again != other, "the seed decides the positions")
    (engine.parent / "book.epd").write_text("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -\n")
    from_book = genfens(engine, 7, "book.epd")
    require(not any(chess.Board(fen).knights for fen in from_book), "they come from the book")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, source = Path(name), Path(name, "source")
        run("git", "archive", "--output", folder / "source.zip", "HEAD", cwd=ROOT)
        with zipfile.ZipFile(folder / "source.zip") as archive:
            archive.extractall(source)
        engine = make(source, folder / "plain")
        nodes = bench(engine)
        require(bench(engine) == nodes, f"bench repeats its {nodes} nodes")
        check_protocol(engine)
        (source / "scripts/openbench/player").write_text("darkthought + null_move.reduction=3\r\n")
        variant = make(source, folder / "variant")
        identity = run(variant, "uci", cwd=folder)
        require("darkthought+null_move.reduction=3" in identity, "`player` chooses the engine")
        weights = folder / "my weights"
        weights.write_bytes(min((source / "personalities/weights").iterdir()).read_bytes())
        tuned = make(source, folder / "tuned", f"EVALFILE={weights}")
        weights.unlink()
        require(bench(tuned) != bench(variant), "EVALFILE is embedded")
        (source / "scripts/openbench/player").write_text("flagship\n")
        network = folder / "0123ABCD"
        flagship = tomllib.loads((source / "personalities/flagship.toml").read_text("utf-8"))
        shipped = source / "personalities" / flagship["network"]["file"]
        network.write_bytes(bytes(shipped.stat().st_size))
        blank = make(source, folder / "blank", f"EVALFILE={network}")
        require(bench(blank) != nodes, "EVALFILE may be a network")
        (source / "scripts/openbench/player").write_text("flagship --live\r\n")
        twin = make(source, folder / "twin")
        require(bench(twin) == nodes, "the live twin has the bench of the fixed build")
        options = run(twin, "uci", cwd=folder)
        names = [line.partition(",")[0] for line in run(twin, "spsa", cwd=folder).splitlines()]
        is_option = [f"option name {name} type spin" in options for name in names]
        require(names and all(is_option), "each SPSA parameter is an option")


if __name__ == "__main__":
    main()
