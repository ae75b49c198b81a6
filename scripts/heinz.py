#!/usr/bin/env python3
"""Repeat Heinz's fixed-depth experiments, and write the results into docs/heinz.md."""

from __future__ import annotations

import argparse
import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from figure import ROOT, darkswitch, replace_figure

SUITES = ("ecm", "wac", "wcs")
# Without it, the few positions with a mate take most of the nodes: see the page.
PLAIN = "darkthought+mate_distance.enabled=true"
EXTENDED = f"{PLAIN}+extended_futility.margin=600"
RAZORED = f"{EXTENDED}+razoring.margin=975+razoring.min_pieces=4"

Result = dict[str, Any]
# The change in nodes (percent) and in positions solved, by suite and depth.
Published = dict[tuple[str, int], tuple[float, int]]

# Tables 1.1 and 1.2 of Scalable Search in Computer Chess.
EXTENDED_FUTILITY: Published = {
    ("ecm", 8): (-11.86, -10),
    ("ecm", 10): (-13.41, -6),
    ("ecm", 12): (-16.70, -8),
}
RAZORING: Published = {
    ("ecm", 8): (-0.91, 5),
    ("ecm", 10): (-1.50, 0),
    ("ecm", 12): (-9.64, -1),
    ("wac", 8): (-0.21, 0),
    ("wac", 10): (-1.93, 0),
    ("wac", 12): (-3.87, 0),
    ("wcs", 8): (-2.41, -2),
    ("wcs", 10): (-2.54, 2),
    ("wcs", 12): (-6.68, 1),
    ("all", 8): (-1.39, 3),
    ("all", 10): (-1.89, 2),
    ("all", 12): (-8.32, 0),
}
PUBLISHED = {
    "extended-futility": (PLAIN, EXTENDED, EXTENDED_FUTILITY),
    "razoring": (EXTENDED, RAZORED, RAZORING),
}
OVERRIDES = {
    "null-move": ["null_move.reduction=3", "null_move.adaptive=true"],
    "parameters": [
        "tt.probes=1",
        "tt.probes=8",
        "tt.read_depth=1+tt.write_depth=1",
        "tt.read_depth=-127+tt.write_depth=-127",
        "history.variant=from-to",
    ],
}
EXPERIMENTS = (*PUBLISHED, *OVERRIDES, "depths")


@dataclass(frozen=True)
class Totals:
    nodes: int
    solved: int

    def change_from(self, base: Totals) -> list[str]:
        return [f"{100 * (self.nodes / base.nodes - 1):+.2f}%", f"{self.solved - base.solved:+}"]


@dataclass(frozen=True)
class Lab:
    folder: Path
    suites: list[str]
    depths: list[int]
    flags: list[str]
    cache: Path

    def run(self, player: str, suite: str, depth: int) -> Result:
        """One player's results, from the cache if the same binary has solved the same file."""
        file = self.folder / f"{suite}.epd"
        # A binary's path holds the hash of its settings and of the engine's source.
        identity = (
            f"{darkswitch('build', player)} {depth} {self.flags}".encode() + file.read_bytes()
        )
        cached = self.cache / f"{hashlib.sha256(identity).hexdigest()[:16]}.json"
        if not cached.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            partial = cached.with_suffix(".partial")
            text = darkswitch("suite", player, file, "--depth", depth, "--json", *self.flags)
            partial.write_text(text, encoding="utf-8")
            partial.replace(cached)
        result: Result = json.loads(cached.read_text(encoding="utf-8"))["players"][0]
        return result

    def totals(self, player: str, suite: str, depth: int) -> Totals:
        results = [
            self.run(player, name, depth) for name in (self.suites if suite == "all" else [suite])
        ]
        return Totals(sum(r["nodes"] for r in results), sum(r["solved"] for r in results))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def beside_heinz(lab: Lab, before: str, after: str, published: Published) -> str:
    rows = []
    for depth in lab.depths:
        for suite in lab.suites + (["all"] if set(lab.suites) == set(SUITES) else []):
            base = lab.totals(before, suite, depth)
            nodes, solved = lab.totals(after, suite, depth).change_from(base)
            his = published.get((suite, depth))
            his_nodes, his_solved = (f"{his[0]:+.2f}%", f"{his[1]:+}") if his else ("-", "-")
            counts = [f"{base.nodes:,}", str(base.solved)]
            rows.append([f"{suite.upper()} {depth}", *counts, nodes, his_nodes, solved, his_solved])
    return table(
        ["Suite, depth", "Nodes before", "Solved before", "Nodes", "Heinz", "Solved", "Heinz"], rows
    )


def against_plain(lab: Lab, overrides: list[str]) -> str:
    rows = []
    for depth in lab.depths:
        base = lab.totals(PLAIN, "all", depth)
        rows.append(["Unchanged", str(depth), f"{base.nodes:,}", str(base.solved)])
        for override in overrides:
            changed = lab.totals(f"{PLAIN}+{override}", "all", depth)
            rows.append([f"`{override}`", str(depth), *changed.change_from(base)])
    return table(["Setting", "Depth", "Nodes", "Solved"], rows)


def by_depth(lab: Lab) -> str:
    def share(part: int, whole: int) -> str:
        return f"{100 * part / whole:.1f}%" if whole else "-"

    steps = [
        step
        for suite in lab.suites
        for step in lab.run(EXTENDED, suite, max(lab.depths))["by_depth"]
    ]
    nodes, rows = {}, []
    for depth in sorted({step["depth"] for step in steps}):
        positions, nodes[depth], changes, fresh = (
            sum(step[field] for step in steps if step["depth"] == depth)
            for field in ("positions", "nodes", "best_changes", "fresh_bests")
        )
        factor = f"{(nodes[depth] / nodes[depth - 2]) ** 0.5:.2f}" if depth - 2 in nodes else "-"
        rows.append(
            [
                str(depth),
                f"{nodes[depth]:,}",
                factor,
                share(changes, positions),
                share(fresh, changes),
            ]
        )
    return table(
        ["Depth", "Nodes", "Branching factor over two plies", "Best change", "Fresh best"], rows
    )


def measure(lab: Lab, experiment: str) -> str:
    if experiment in PUBLISHED:
        return beside_heinz(lab, *PUBLISHED[experiment])
    return against_plain(lab, OVERRIDES[experiment]) if experiment in OVERRIDES else by_depth(lab)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds ecm.epd, wac.epd and wcs.epd")
    parser.add_argument("--depth", type=int, action="append", help="repeatable (default: 8)")
    parser.add_argument(
        "--suite", choices=SUITES, action="append", help="repeatable (default: all)"
    )
    parser.add_argument(
        "--experiment", choices=EXPERIMENTS, action="append", help="repeatable (default: all)"
    )
    parser.add_argument("--first", type=int, help="only the first positions of each suite")
    parser.add_argument("--cache", type=Path, default=ROOT / "target" / "heinz")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "heinz.md")
    args = parser.parse_args()
    suites, depths = sorted(set(args.suite or SUITES)), sorted(set(args.depth or [8]))
    for suite in suites:
        if not (args.folder / f"{suite}.epd").is_file():
            parser.error(f"{args.folder} has no {suite}.epd")
    lab = Lab(
        args.folder, suites, depths, ["--first", str(args.first)] if args.first else [], args.cache
    )
    scope = ", ".join(suite.upper() for suite in suites)
    scope += f": the first {args.first} positions of each." if args.first else ": every position."
    method = (
        f"Measured with {darkswitch('--version').strip()}. Node counts are the same on any machine."
    )
    replace_figure(args.page, "heinz-method", method)
    for experiment in args.experiment or EXPERIMENTS:
        figure = f"{measure(lab, experiment)}\n\n{scope}"
        replace_figure(args.page, f"heinz-{experiment}", figure)
        print(f"{experiment}\n{figure}\n", flush=True)


if __name__ == "__main__":
    main()
