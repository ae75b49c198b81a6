"""Shared by the scripts that build engines and compare their `bench` results."""

from __future__ import annotations

import subprocess
from dataclasses import dataclass
from pathlib import Path

from figure import darkswitch


@dataclass(frozen=True)
class Bench:
    nodes: int
    seconds: float
    # The nodes, move, score and FEN of each position.
    searches: tuple[tuple[str, ...], ...]


def build(*arguments: str | Path) -> list[Path]:
    return [Path(line) for line in darkswitch("build", *arguments).splitlines()]


def bench(engine: Path, depth: int, *wrapper: str) -> Bench:
    output = subprocess.check_output([*wrapper, engine, "bench", str(depth)], text=True)
    *lines, last = output.splitlines()
    nodes, _, speed, _ = last.split()
    # A FEN has six fields and a score two.
    searches = tuple(tuple(line.split()[-10:]) for line in lines)
    return Bench(int(nodes), int(nodes) / int(speed), searches)
