#!/usr/bin/env python3
"""Time the author's loop in a clone of the last commit, and fail if a step is too slow."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import ROOT, darkswitch, hardware

REPEATS = 3
# The most CPU-seconds that each step may take before the script fails.
EDIT_LIMIT, VARIANT_LIMIT, CACHED_LIMIT = 20.0, 10.0, 0.2


def cpu_seconds(checkout: Path, player: str) -> float:
    """User and system time of `darkswitch build`, with the compilers that it starts."""
    before = os.times()
    darkswitch("build", player, "--source", checkout)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def median(step: Callable[[int], float]) -> float:
    return statistics.median(step(repeat) for repeat in range(REPEATS))


def measure(checkout: Path) -> list[tuple[str, float, float | None]]:
    def after_edit(path: str) -> float:
        def step(repeat: int) -> float:
            # At the top, so that every line moves, as it does in a real edit.
            file = checkout / path
            file.write_text(f"// {repeat}\n{file.read_text(encoding='utf-8')}", encoding="utf-8")
            return cpu_seconds(checkout, "flagship")

        return median(step)

    def variant(name: str) -> float:
        return median(lambda repeat: cpu_seconds(checkout, f"{name}+tt.probes={5 + repeat}"))

    first = cpu_seconds(checkout, "flagship")
    return [
        ("`flagship`, with an empty cache", first, None),
        ("`flagship` again", median(lambda _: cpu_seconds(checkout, "flagship")), CACHED_LIMIT),
        ("A new variant of `darkthought`", variant("darkthought"), VARIANT_LIMIT),
        ("A new variant of `flagship`", variant("flagship"), VARIANT_LIMIT),
        ("`flagship` after an edit in `src/search`", after_edit("src/search/node.rs"), EDIT_LIMIT),
        ("`flagship` after an edit in `src/eval`", after_edit("src/eval/mod.rs"), None),
        (
            "`flagship` after an edit in `src/personality`, which holds the switch table",
            after_edit("src/personality/mod.rs"),
            None,
        ),
    ]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DARKSWITCH_CACHE"] = str(Path(folder, "cache"))
        checkout = Path(folder, "checkout")
        subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
        steps = measure(checkout)
    rows = [f"| {step} | {seconds:.1f} |" for step, seconds, _ in steps]
    table = "\n".join(["| Build | CPU-seconds |", "|---|---:|", *rows, "", f"On {hardware()}."])
    print(table)
    for step, seconds, limit in steps:
        if limit and seconds >= limit:
            raise SystemExit(f"{step} took {seconds:.2f} CPU-seconds, and the limit is {limit}")


if __name__ == "__main__":
    main()
