#!/usr/bin/env python3
"""Ablate darkthought or flagship, and write the tables and the plot into docs/.

Timings and games are kept under runs/, so a second run only adds what is missing.
"""

from __future__ import annotations

import argparse
import os
import tempfile
import time
from pathlib import Path

from figure import ROOT, darkswitch, hardware, replace_figure

DOCS = ROOT / "docs"


def table(player: str, flags: list[str], *unshown: str | Path) -> str:
    """The ablation in Markdown, under its command. `unshown` flags only say where files go."""
    folder = ROOT / "runs" / f"ablate-{player}"
    markdown = darkswitch("ablate", player, *flags, "--markdown", "--out", folder, *unshown)
    command = " ".join(["darkswitch", "ablate", player, *flags])
    return f"    {command}\n\nMeasured on {hardware()}.\n{markdown}"


def every_switch() -> str:
    """The default run, timed from an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DARKSWITCH_CACHE"] = folder
        start = time.monotonic()
        markdown = darkswitch("ablate", "darkthought", "--markdown", "--out", Path(folder) / "run")
        minutes, seconds = divmod(round(time.monotonic() - start), 60)
    took = f"{minutes} min {seconds} s from an empty cache, on {hardware()}"
    return f"    darkswitch ablate darkthought\n\nThis took {took}.\n{markdown}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    figure = parser.add_mutually_exclusive_group()
    figure.add_argument("--flagship", action="store_true", help="the table in docs/flagship.md")
    figure.add_argument(
        "--every-switch", action="store_true", help="the table without games, and its time"
    )
    parser.add_argument("--games", default="200", help="of each variant (default: 200)")
    parser.add_argument("--changes", default="off", help="as for `ablate` (default: off)")
    parser.add_argument("--only", help="as for `ablate`")
    parser.add_argument("--book", help="as for `ablate`")
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument("--nodes", default="10000", help="a move (default: 10000)")
    limit.add_argument("--tc", help="a clock instead, such as 2+0.02")
    args = parser.parse_args()

    flags = ["--changes", args.changes, "--games", args.games]
    flags += ["--tc", args.tc] if args.tc else ["--nodes", args.nodes]
    flags += ["--only", args.only] if args.only else []
    flags += ["--book", args.book] if args.book else []
    if args.every_switch:
        page, name, text = "ablation.md", "every-switch", every_switch()
    elif args.flagship:
        page, name, text = "flagship.md", "ablation", table("flagship", flags)
    else:
        page, name = "ablation.md", "elo"
        text = table("darkthought", flags, "--svg", DOCS / "ablation.svg")
    if args.book:
        text = text.replace(args.book, Path(args.book).name)
    print(text)
    replace_figure(DOCS / page, name, text)


if __name__ == "__main__":
    main()
