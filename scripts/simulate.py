#!/usr/bin/env python3
"""Check the SPRT and the intervals against simulated players, and update docs/reports.md."""

from __future__ import annotations

import argparse
import subprocess

from figure import ROOT, replace_figure

TEST = "lab::stats::simulation::at_full_size"
HEADER = "| Event | Should be | Found | Trials |\n|---|---:|---:|---:|"


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    command = ["cargo", "test", "--bin", "darkswitch", TEST, "--", "--ignored", "--show-output"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    rows = [line for line in done.stdout.splitlines() if line.startswith("|")]
    if done.returncode != 0 or not rows:
        raise SystemExit(f"the simulation failed:\n{done.stdout}")
    table = "\n".join([HEADER, *rows])
    print(table)
    replace_figure(ROOT / "docs" / "reports.md", "simulation", table)


if __name__ == "__main__":
    main()
