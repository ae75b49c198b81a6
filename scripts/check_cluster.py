#!/usr/bin/env python3
"""Check that a survey's shards give the same games under Slurm as under GNU parallel.

Usage: scripts/check_cluster.py [ENGINE [FLAG...]]

ENGINE is any UCI engine, and the flags go to `darkswitch survey`; the default is Debian's Glaurung.
Needs Debian's `slurm-wlm`, `munge` and `parallel`. The script starts a Slurm of its own, with one
node on loopback, and stops it afterwards. It touches no other cluster.
"""

from __future__ import annotations

import getpass
import json
import os
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from common import PROGRAM, darkswitch

SHARDS = 4
GAMES = 200
GLAURUNG = ["/usr/games/glaurung", "--option=Threads=1", "--option=OwnBook=false", "--changes=off"]
START_SECONDS = 60
JOB_SECONDS = 900


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def slurm_conf(folder: Path) -> str:
    user = getpass.getuser()
    return f"""\
ClusterName=darkswitch
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={free_port()}
SlurmdPort={free_port()}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
"""


@contextmanager
def daemon(folder: Path, *command: str) -> Iterator[None]:
    with (folder / f"{command[0]}.log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        yield
    finally:
        process.terminate()
        process.wait()


def wait_for(folder: Path, what: str, *command: str, answer: str) -> None:
    deadline = time.monotonic() + START_SECONDS
    while answer not in subprocess.run(command, capture_output=True, text=True, check=False).stdout:
        if time.monotonic() > deadline:
            logs = "".join(log.read_text(encoding="utf-8") for log in folder.glob("*.log"))
            raise SystemExit(f"{logs}{what} did not start")
        time.sleep(0.2)


@contextmanager
def slurm(folder: Path) -> Iterator[None]:
    """Within this, `sbatch` submits to a new cluster of one node."""
    key = folder / "munge.key"
    key.write_bytes(secrets.token_bytes(128))
    key.chmod(0o600)
    for name in ("state", "spool"):
        (folder / name).mkdir()
    (folder / "slurm.conf").write_text(slurm_conf(folder), encoding="utf-8")
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    munge_socket = f"--socket={folder}/munge.socket"
    files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
    with ExitStack() as daemons:
        daemons.enter_context(daemon(folder, "munged", "--foreground", munge_socket, *files))
        wait_for(folder, "munged", "munge", "--no-input", munge_socket, answer="MUNGE:")
        daemons.enter_context(daemon(folder, "slurmctld", "-D"))
        daemons.enter_context(daemon(folder, "slurmd", "-D", "-N", "localhost"))
        wait_for(folder, "Slurm", "sinfo", "--noheader", "--format=%t", answer="idle")
        yield


def main() -> None:
    os.environ["PATH"] += os.pathsep + "/usr/sbin"
    missing = [tool for tool in ("sbatch", "munged", "parallel") if not shutil.which(tool)]
    if missing:
        raise SystemExit(f"not installed: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Munge insists that everyone can reach its socket.
        folder.chmod(0o755)
        survey = ["survey", *(sys.argv[1:] or GLAURUNG), "--depth=2", f"--games={GAMES}"]
        darkswitch(*survey, "--prepare", "--out", folder / "prepared")
        shard = shlex.join([PROGRAM, *survey, f"--from={folder}/prepared", "--jobs=1"])

        def command(runner: str, number: str) -> str:
            return f"{shard} --shard {number}/{SHARDS} --out {folder}/{runner}-{number}"

        numbers = [str(number) for number in range(1, SHARDS + 1)]
        parallel = ["parallel", command("parallel", "{}"), ":::", *numbers]
        subprocess.run(parallel, check=True, stdout=subprocess.DEVNULL)
        with slurm(folder):
            job = command("slurm", "$SLURM_ARRAY_TASK_ID")
            array = ["--wait", f"--array=1-{SHARDS}", f"--output={folder}/job-%a.log"]
            subprocess.run(["sbatch", *array, "--wrap", job], check=True, timeout=JOB_SECONDS)

        parallel_parts, slurm_parts = (
            sorted(folder.glob(f"{by}-*")) for by in ("parallel", "slurm")
        )
        for one, other in zip(parallel_parts, slurm_parts, strict=True):
            if (one / "pairs.txt").read_bytes() != (other / "pairs.txt").read_bytes():
                raise SystemExit(f"{one.name} and {other.name} played different games")
        report = json.loads(darkswitch("report", *slurm_parts, "--json"))
        if report["games"] != GAMES or report["warnings"]:
            raise SystemExit(f"the shards gave {report['games']} games: {report['warnings']}")
        print(f"ok: {SHARDS} shards gave the same {GAMES} games under Slurm and GNU parallel")


if __name__ == "__main__":
    main()
