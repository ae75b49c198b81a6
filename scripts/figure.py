"""Shared by the scripts that measure something and write the figure into the docs."""

from __future__ import annotations

import os
import platform
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def replace_figure(page: Path, name: str, text: str) -> None:
    """Replace what stands between `<!-- figure:NAME -->` and the next `<!-- /figure -->`."""
    opening, closing = f"<!-- figure:{name} -->", "<!-- /figure -->"
    before, opened, rest = page.read_text(encoding="utf-8").partition(opening)
    old, closed, after = rest.partition(closing)
    if not opened or not closed or "<!-- figure:" in old:
        raise SystemExit(f"{page} has no {opening} ... {closing}")
    lines = text.strip("\n")
    updated = f"{before}{opening}\n{lines}\n{closing}{after}"
    page.write_text(updated, encoding="utf-8")


def hardware() -> str:
    """The CPU model, the cores that this process may use, and the operating system."""
    model = platform.processor() or platform.machine()
    cpuinfo = Path("/proc/cpuinfo")
    if cpuinfo.exists():
        for line in cpuinfo.read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                model = " ".join(line.partition(":")[2].split())
                break
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{model}, {cores} core{'' if cores == 1 else 's'}, {platform.system()}"


def darkswitch(*args: str | int | Path) -> str:
    """Run the program named by `DARKSWITCH` and return its stdout; its progress stays visible."""
    program = os.environ.get("DARKSWITCH", str(ROOT / "target" / "release" / "darkswitch"))
    command = [program, *map(str, args)]
    try:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    except FileNotFoundError:
        raise SystemExit(f"no {program}: run `cargo build --release`, or set DARKSWITCH") from None
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"{' '.join(command)} exited with {error.returncode}") from None
