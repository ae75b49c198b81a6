"""Make this system's release archive, and check that it works on a machine without Rust.

The archive holds the program, each shipped engine with the twins that `survey` and `explain` need,
the page, the manual and checksums. The page needs `rustup target add wasm32-unknown-unknown`.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

from common import ROOT

EXE = ".exe" if os.name == "nt" else ""
PAGE = "darkswitch.html"
# It gives the hints in `play los-alamos`.
SMALL_BOARD_ADVISER = "classical+search.rules=los-alamos"
SURVEY = "--changes off,on --nodes 30 --games 1000"
START_HERE = f"""\
Open {PAGE} in a browser to play, flip switches and follow the course.

In a terminal, these need nothing else, for the shipped personalities that `darkswitch list` names:

    darkswitch play turochamp
    darkswitch annotate games.pgn --html games.html
    darkswitch match darkthought deep-thought --nodes 5000 --games 100
    darkswitch explain darkthought darkthought+null_move.enabled=false --html tree.html
    darkswitch survey darkthought --changes off --nodes 1000 --games 2000 --ignore-speed

An engine with other settings must be compiled, which needs Rust (https://rustup.rs). So do a
survey without --ignore-speed, `ablate` and `web`. The page can play and match any settings.

On Linux and macOS, type ./darkswitch in this folder, or put the folder on your PATH.

Keep the program beside darkswitch.engines, engines/ and twins/. For a chess GUI, choose a file in
engines/: x86-64-v3 is faster, and needs a processor with AVX2.
"""


def run(*command: str | Path) -> str:
    """Run a command in the checkout and return its stdout; its progress stays visible."""
    result = subprocess.run(command, cwd=ROOT, check=False, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {result.returncode}")
    return result.stdout


def processors() -> list[str]:
    """The values of `--cpu`, the most portable last."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return ["x86-64-v3", "x86-64"] if is_x86 else ["generic"]


def checksum_line(file: Path, folder: Path) -> str:
    """A line as `sha256sum -c` reads it in `folder`."""
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    return f"{digest}  {file.relative_to(folder).as_posix()}\n"


def fill(folder: Path, program: Path, players: list[str], page: Path | None) -> None:
    """Put all that the archive holds into `folder`."""
    folder.mkdir()
    shutil.copy2(program, folder / f"darkswitch{EXE}")
    if page:
        shutil.copy(page, folder / PAGE)
    else:
        run(program, "web", "--out", folder / PAGE, "--source", "embedded")
    engines = [*players, SMALL_BOARD_ADVISER] if "los-alamos" in players else players
    for cpu in processors():
        run(program, "build", *engines, "--kit", folder, "--cpu", cpu, "--source", "embedded")
    for name in ("README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in ("docs", "personalities"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / "START-HERE.txt").write_text(START_HERE, encoding="utf-8")
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    sums = "".join(checksum_line(file, folder) for file in files)
    (folder / "SHA256SUMS").write_bytes(sums.encode())


def check(archive: Path, scratch: Path, players: list[str]) -> None:
    """Unpack the archive, and use each personality with no compiler and an empty cache."""
    shutil.unpack_archive(archive, scratch)
    [program] = scratch.glob(f"*/darkswitch{EXE}")
    bare = {"PATH": "", "DARKSWITCH_CACHE": str(scratch / "cache")}
    environment = {k: v for k, v in os.environ.items() if k not in ("CARGO", "RUSTC")} | bare

    def expect(line: str, words: str, code: int = 0) -> None:
        result = subprocess.run(
            [str(program), *line.split()],
            cwd=scratch,
            env=environment,
            input="hint\nquit\n",
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        printed = result.stdout + result.stderr
        if result.returncode != code or words not in printed:
            raise SystemExit(f"without Rust, `darkswitch {line}` printed:\n{printed}")

    for name in players:
        expect(f"play {name} --side black --nodes 500 --pgn {name}.pgn", "Try ")
        expect(f"annotate {name}.pgn --with {name} --nodes 500", "[%eval")
        expect(f"match {name} {name} --nodes 200 --games 2", "Games: 2")
        expect(f"explain {name} --depth 2", f"{name} plays")
        expect(f"survey {name} {SURVEY} --ignore-speed", f"Survey of {name}")
    for line in (f"build {players[0]}+search.default_depth=9", f"survey {players[0]} {SURVEY}"):
        expect(line, "a compiler is needed", code=1)


def main() -> None:
    shipped = sorted(path.stem for path in (ROOT / "personalities").glob("*.toml"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="*", default=shipped, help="default: all the shipped")
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "archives")
    parser.add_argument("--program", type=Path, help="pack this program, and build none")
    parser.add_argument("--page", type=Path, help="pack this page, and write none")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if not args.program:
            run("cargo", "install", "--locked", "--no-track", "--path", ".", "--root", scratch)
        program = (args.program or scratch / "bin" / f"darkswitch{EXE}").resolve()
        version = run(program, "--version").split()[1]
        name = f"darkswitch-{version}-{platform.system()}-{platform.machine()}".lower()
        fill(scratch / name, program, args.players, args.page)
        kind = "zip" if EXE else "gztar"
        archive = Path(shutil.make_archive(str(args.out.resolve() / name), kind, scratch, name))
        Path(f"{archive}.sha256").write_bytes(checksum_line(archive, archive.parent).encode())
        shutil.copy(scratch / name / PAGE, args.out)
        check(archive, scratch / "unpacked", args.players)
    print(f"{archive}: {archive.stat().st_size / 1e6:.1f} MB, and it works without Rust")


if __name__ == "__main__":
    main()
