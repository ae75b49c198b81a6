"""What the scripts share: the checkout, the program, and the name of the machine."""

from __future__ import annotations

import os
import platform
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("DARKSWITCH", str(ROOT / "target" / "release" / "darkswitch"))


def hardware() -> str:
    """The CPU model, the cores that this process may use, and the operating system."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text(encoding="utf-8").splitlines() if cpuinfo.exists() else []
    parts = (line.partition(":") for line in lines)
    about = {key.strip(): " ".join(value.split()) for key, _, value in parts}
    model = about.get("model name") or platform.processor() or platform.machine()
    if "cpu family" in about:
        # A virtual machine gives every generation of a processor the same name.
        model += f" (family {about['cpu family']}, model {about['model']})"
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{model}, {cores} core{'' if cores == 1 else 's'}, {platform.system()}"


def darkswitch(*args: str | int | Path) -> str:
    """Run the program named by `DARKSWITCH` and return its stdout; its progress stays visible."""
    command = [PROGRAM, *map(str, args)]
    try:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    except FileNotFoundError:
        raise SystemExit(f"no {PROGRAM}: run `cargo build --release`, or set DARKSWITCH") from None
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"{' '.join(command)} exited with {error.returncode}") from None
