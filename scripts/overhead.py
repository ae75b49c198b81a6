#!/usr/bin/env python3
"""Show in three ways that switches cost nothing, and write the figures into docs/overhead.md.

Needs valgrind and nm. Fails if the engine needs over 2% more instructions than the search
written without switches.
"""

from __future__ import annotations

import argparse
import math
import os
import platform
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from engines import bench, build
from figure import ROOT, hardware, replace_figure

PAGE = ROOT / "docs" / "overhead.md"
BY_HAND = ROOT / "benches" / "by_hand"
# Valgrind knows no AVX-512.
CPU = "x86-64-v3" if platform.machine() == "x86_64" else "generic"
TOLERANCE = 0.02
ROUNDS = 21
# The 97.5% point of Student's t for that many rounds.
STUDENT = 2.086
MINIMAL_DEPTH = 5
LIVE_DEPTHS = {"darkthought": 5, "flagship": 9}
# A function of each of these heuristics is never inlined, and so keeps a symbol.
FUNCTIONS = {
    "null_move": "null_search",
    "singular_extension": "singular_search",
    "probcut": "find_probcut_capture",
    "mate_threat": "opponent_could_mate_in_one",
}


def build_by_hand() -> Path:
    """Compile it as the forge does an engine: in a package of its own, with the same profile."""
    folder = ROOT / "target" / "overhead"
    folder.mkdir(parents=True, exist_ok=True)
    source = (ROOT / "src" / "forge" / "source.rs").read_text(encoding="utf-8")
    (profile,) = re.findall(r"\[profile\.engine\][^#]*\n", source)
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
    flags = f"{os.environ.get('RUSTFLAGS', '')} -Ctarget-cpu={CPU}"
    command = ["cargo", "build", "--quiet", "--profile=engine", "--target-dir=target"]
    subprocess.run(command, cwd=folder, env={**os.environ, "RUSTFLAGS": flags}, check=True)
    return folder / "target" / "engine" / "by_hand"


def instructions_per_node(engine: Path, depth: int) -> float:
    """A bench to depth 1 is subtracted, and with it the start of the process."""

    def count(plies: int) -> tuple[int, int]:
        with tempfile.TemporaryDirectory() as folder:
            profile = Path(folder) / "callgrind.out"
            callgrind = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}"]
            nodes = bench(engine, plies, *callgrind).nodes
            (total,) = re.findall(r"^summary: (\d+)", profile.read_text(), re.MULTILINE)
        return int(total), nodes

    (instructions, nodes), (start, first_nodes) = count(depth), count(1)
    return (instructions - start) / (nodes - first_nodes)


def cpu_seconds(engine: Path, depth: int) -> float:
    """The CPU time of a bench, less that of one to depth 1."""

    def used(plies: int) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        bench(engine, plies)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return used(depth) - used(1)


def time_difference(engine: Path, yardstick: Path, depth: int) -> str:
    """The two take turns, each going first in every other round."""
    logs = []
    for number in range(ROUNDS):
        order = [engine, yardstick][:: 1 if number % 2 else -1]
        seconds = {program: cpu_seconds(program, depth) for program in order}
        logs.append(math.log(seconds[engine] / seconds[yardstick]))
    ratio = math.exp(statistics.mean(logs))
    error = ratio * STUDENT * statistics.stdev(logs) / math.sqrt(ROUNDS)
    return f"{ratio - 1:+.1%} ±{100 * error:.1f}"


def compare(name: str, engine: Path, yardstick: Path, depth: int) -> tuple[str, float]:
    """A table row, and the share of instructions that `engine` needs beyond `yardstick`."""
    result = bench(engine, depth)
    if result.searches != bench(yardstick, depth).searches:
        raise SystemExit(f"FAILED: {engine} and {yardstick} search different nodes")
    own, other = (instructions_per_node(program, depth) for program in (engine, yardstick))
    excess = own / other - 1
    counts = f"{result.nodes:,} | {own:.1f} | {other:.1f} | {excess:+.1%}"
    return f"| {name} | {depth} | {counts} | {time_difference(engine, yardstick, depth)} |", excess


def table(yardstick: str, rows: list[str]) -> str:
    heading = f"| Personality | Depth | Nodes | Fixed build | {yardstick} | Instructions | Time |"
    method = f"`scripts/overhead.py`, built for {CPU}; {hardware()}."
    return "\n".join([heading, "| --- |" + " --: |" * 6, *rows, "", method])


def against_by_hand() -> str:
    (engine,) = build(BY_HAND / "minimal.toml", "--cpu", CPU)
    row, excess = compare("minimal", engine, build_by_hand(), MINIMAL_DEPTH)
    if excess > TOLERANCE:
        raise SystemExit(f"{table('By hand', [row])}\nFAILED: over {TOLERANCE:.0%} of overhead")
    return table("By hand", [row])


def against_live_twin() -> str:
    fixed, live = (build(*LIVE_DEPTHS, "--cpu", CPU, *flag) for flag in ([], ["--live"]))
    pairs = zip(LIVE_DEPTHS.items(), fixed, live, strict=True)
    rows = [compare(name, engine, twin, depth)[0] for (name, depth), engine, twin in pairs]
    return table("Live twin", rows)


def code_bytes(engine: Path, name: str = "") -> int:
    """The size of the functions whose symbols contain `name`."""
    symbols = subprocess.check_output(["nm", "--print-size", engine], text=True)
    functions = re.findall(r"^\w+ (\w+) [tT] (.*)", symbols, re.MULTILINE)
    return sum(int(size, 16) for size, symbol in functions if name in symbol)


def all_but(left_out: str | None) -> str:
    """darkthought with every other heuristic of FUNCTIONS on."""
    switches = [f"+{name}.enabled={str(name != left_out).lower()}" for name in FUNCTIONS]
    detection = "" if left_out == "mate_threat" else "+mate_threat.detection=static"
    return "".join(["darkthought", *switches, detection])


def absent_code() -> str:
    whole, *reduced = build(*map(all_but, [None, *FUNCTIONS]), "--cpu", CPU)
    rows = ["| Heuristic | Function | Bytes when on | When off | All code when off |"]
    rows.append("| --- | --- | --: | --: | --: |")
    for (heuristic, function), engine in zip(FUNCTIONS.items(), reduced, strict=True):
        on, off = code_bytes(whole, function), code_bytes(engine, function)
        if off or not on:
            raise SystemExit(f"FAILED: {function} has {on} bytes when on, and {off} when off")
        change = code_bytes(engine) - code_bytes(whole)
        rows.append(f"| `{heuristic}` | `{function}` | {on:,} | {off} | {change:+,} |")
    return "\n".join(rows)


PROOFS = {"by-hand": against_by_hand, "live-twin": against_live_twin, "absent-code": absent_code}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PROOFS, help="show just this proof")
    only = parser.parse_args().only
    for tool in ("valgrind", "nm"):
        if not shutil.which(tool):
            raise SystemExit(f"{tool} is not installed")
    for name in [only] if only else PROOFS:
        figure = PROOFS[name]()
        print(f"{figure}\n", flush=True)
        replace_figure(PAGE, name, figure)


if __name__ == "__main__":
    main()
