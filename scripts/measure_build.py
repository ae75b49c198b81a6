#!/usr/bin/env python3
"""Time `darkswitch build` from an empty cache, and write the figures into docs/building.md."""

from __future__ import annotations

import os
import statistics
import tempfile
import time

from figure import ROOT, darkswitch, hardware, replace_figure

NEW_TARGET, CACHED_TARGET = 10.0, 0.2


def seconds(player: str) -> float:
    start = time.perf_counter()
    darkswitch("build", player)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["DARKSWITCH_CACHE"] = cache
        first = seconds("darkthought")
        new = {
            name: statistics.median(seconds(f"{name}+tt.probes={probes}") for probes in (5, 6, 7))
            for name in ("darkthought", "flagship")
        }
        cached = statistics.median(seconds("darkthought") for _ in range(11))
    rows = ["| Build | Seconds |", "|---|---|"]
    rows.append(f"| The first, which also compiles the library | {first:.1f} |")
    rows += [f"| A new variant of `{name}`, median of 3 | {new[name]:.1f} |" for name in new]
    rows.append(f"| A cached one, median of 11 | {cached:.3f} |")
    table = "\n".join([*rows, "", f"On {hardware()}."])
    print(table)
    replace_figure(ROOT / "docs" / "building.md", "build-times", table)
    if max(new.values()) >= NEW_TARGET or cached >= CACHED_TARGET:
        raise SystemExit(f"the targets are {NEW_TARGET} s when new and {CACHED_TARGET} s if cached")


if __name__ == "__main__":
    main()
