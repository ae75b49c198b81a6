#!/usr/bin/env python3
"""Check published perft counts under both board layouts and both slider look-ups."""

from __future__ import annotations

import argparse
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from common import darkswitch

PLAYERS = [f"darkthought+storage.board={layout}" for layout in ("global", "stacked")]


class Case(NamedTuple):
    fen: str
    depth: int
    nodes: int


def read_cases(path: Path, max_depth: int, first: int | None) -> list[Case]:
    """Lines of the form `FEN ;D1 20 ;D2 400`."""
    return [
        Case(line.partition(";")[0].strip(), int(depth), int(nodes))
        for line in path.read_text(encoding="utf-8-sig").splitlines()[:first]
        for depth, nodes in re.findall(r";\s*D(\d+)\s+(\d+)", line)
        if int(depth) <= max_depth
    ]


def mismatches(binary: str, cases: list[Case]) -> list[str]:
    commands = "".join(f"position fen {case.fen}\ngo perft {case.depth}\n" for case in cases)
    output = subprocess.run(
        [binary], input=commands, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    counts = map(int, re.findall(r"^Nodes searched: (\d+)$", output, re.MULTILINE))
    return re.findall(r"^info string (.*)$", output, re.MULTILINE) + [
        f"{case.fen} at depth {case.depth}: {count}, not {case.nodes}"
        for case, count in zip(cases, counts, strict=True)
        if count != case.nodes
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE.epd")
    parser.add_argument("--depth", type=int, default=5, help="the greatest depth (default: 5)")
    parser.add_argument("--first", type=int, help="only the first lines of each file")
    parser.add_argument(
        "--cpu",
        action="append",
        help="repeatable (default: native, which uses PEXT given BMI2, and x86-64-v2, which uses magics)",
    )
    args = parser.parse_args()
    cases = [case for path in args.files for case in read_cases(path, args.depth, args.first)]
    if not cases:
        parser.error("the files hold no perft counts to that depth")
    failed = False
    for cpu in args.cpu or ["native", "x86-64-v2"]:
        for player, binary in zip(
            PLAYERS, darkswitch("build", *PLAYERS, "--cpu", cpu).splitlines(), strict=True
        ):
            wrong = mismatches(binary, cases)
            print(
                f"{player} for {cpu}: {len(cases)} counts, {len(wrong)} wrong",
                *wrong,
                sep="\n  ",
                flush=True,
            )
            failed |= bool(wrong)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
