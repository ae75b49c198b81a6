#!/usr/bin/env python3
"""Count instructions with callgrind, to show what the switches cost.

Fails if the engine needs over 2% more than the search written without switches.
"""

from __future__ import annotations

import argparse
import os
import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from common import ROOT, darkswitch

# Valgrind knows no AVX-512.
CPU = "x86-64-v3" if platform.machine() == "x86_64" else "generic"
TOLERANCE = 0.02
MINIMAL_DEPTH = 5
LIVE_DEPTHS = {"darkthought": 5, "flagship": 9}


def build(*arguments: str | Path) -> Path:
    return Path(darkswitch("build", *arguments, "--cpu", CPU).strip())


def build_by_hand() -> Path:
    """Compile it as the forge does an engine: in a package of its own, with the same profile."""
    folder = ROOT / "target" / "overhead"
    folder.mkdir(parents=True, exist_ok=True)
    source = (ROOT / "src" / "forge" / "package.rs").read_text(encoding="utf-8")
    (profile,) = re.findall(r'\[profile\.engine\][^#]*\n(?="#)', source)
    manifest = (ROOT / "Cargo.toml").read_text(encoding="utf-8")
    (dependencies,) = re.findall(r"\[dependencies\]\n[^[]*", manifest)
    (folder / "Cargo.toml").write_text(
        '[workspace]\n[package]\nname = "darkswitch"\nedition = "2024"\n'
        '[lib]\npath = "../../src/lib.rs"\n'
        '[[bin]]\nname = "by_hand"\npath = "../../benches/by_hand/main.rs"\n'
        f'[lints.rust]\nwarnings = "allow"\n{dependencies}{profile}',
        encoding="utf-8",
    )
    shutil.copy(ROOT / "Cargo.lock", folder)
    flags = f"{os.environ.get('RUSTFLAGS', '')} -Cno-vectorize-slp -Ctarget-cpu={CPU}"
    command = ["cargo", "build", "--quiet", "--profile=engine", "--target-dir=target"]
    subprocess.run(command, cwd=folder, env={**os.environ, "RUSTFLAGS": flags}, check=True)
    return folder / "target" / "engine" / "by_hand"


def bench(engine: Path, depth: int) -> tuple[int, int, list[list[str]]]:
    """The instructions and nodes of a bench, and the nodes, move, score and FEN of each search."""
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "callgrind.out"
        callgrind = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}"]
        output = subprocess.check_output([*callgrind, engine, "bench", str(depth)], text=True)
        (instructions,) = re.findall(r"^summary: (\d+)", profile.read_text(), re.MULTILINE)
    *searches, total = (line.split() for line in output.splitlines())
    return int(instructions), int(total[0]), [words[-10:] for words in searches]


def compare(name: str, depth: int, *programs: Path) -> tuple[str, float]:
    """A table row, and the share of instructions that the first program needs beyond the second."""
    costs, trees = [], []
    for program in programs:
        # Subtracting a bench to depth 1 takes away the start of the process.
        (total, nodes, searches), (start, first, _) = bench(program, depth), bench(program, 1)
        costs.append((total - start) / (nodes - first))
        trees.append(searches)
    if trees[0] != trees[1]:
        raise SystemExit(f"FAILED: {programs[0]} and {programs[1]} search different nodes")
    excess = costs[0] / costs[1] - 1
    return f"| {name} | {depth} | {costs[0]:.1f} | {costs[1]:.1f} | {excess:+.1%} |", excess


def print_table(reference: str, rows: list[str]) -> None:
    heading = f"| Personality | Depth | Fixed build | {reference} | Difference |"
    table = "\n".join([heading, "| --- |" + " --: |" * 4, *rows])
    print(f"{table}\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("by-hand", "live-twin"), help="just this comparison")
    only = parser.parse_args().only
    if not shutil.which("valgrind"):
        raise SystemExit("valgrind is not installed")
    if only != "live-twin":
        engine = build(ROOT / "benches" / "by_hand" / "minimal.toml")
        row, excess = compare("minimal", MINIMAL_DEPTH, engine, build_by_hand())
        if excess > TOLERANCE:
            raise SystemExit(f"{row}\nFAILED: over {TOLERANCE:.0%} of overhead")
        print_table("By hand", [row])
    if only != "by-hand":
        rows = [
            compare(name, depth, build(name), build(name, "--live"))[0]
            for name, depth in LIVE_DEPTHS.items()
        ]
        print_table("Live twin", rows)


if __name__ == "__main__":
    main()
