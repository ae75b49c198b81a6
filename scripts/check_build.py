#!/usr/bin/env python3
"""Drive cargo over a copy of the checkout, to check what no unit test can.

Usage: check_build.py [emission] [install] [checkout]    (default: all three)
       check_build.py --if-changed

When all three pass, .ci/build-checked gets a hash of the files that they check; commit it.
With --if-changed, they run only if those files now have another hash.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from common import ROOT

# Every compilation passes through this wrapper, which notes the package and the crate.
WRAPPER = '#!/bin/sh\necho "$CARGO_PKG_NAME $CARGO_CRATE_NAME" >> "$COMPILED"\nexec "$@"\n'
# With no heuristic and the least evaluation, an engine compiles fastest.
TINY = "eval.kind = 'material'\n"
# This runs the build script just as `cargo build` does, and spares compiling the program.
CHECK = ("cargo", "check", "--lib")
CUSTOM = (*CHECK, "--features", "custom")
FIRST_RELEASE = "35ab715"
STAMP = ROOT / ".ci" / "build-checked"
# The files that decide how engines are built, as git's pathspecs. The rows of the switch table and
# the rest of the engine only pass through the forge, as they do in `cargo test`.
CHECKED = (
    "Cargo.lock",
    "Cargo.toml",
    "build.rs",
    "scripts/check_build.py",
    "scripts/openbench",
    "src/cli/commands/build.rs",
    "src/cli/driver/source.rs",
    "src/forge",
    "src/lib.rs",
    "src/main.rs",
    "src/personality",
    ":!src/personality/table",
    ":!*/tests.rs",
    ":!*/tests/*",
)


def require(condition: object, claim: str) -> None:
    if not condition:
        raise SystemExit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def checkout_files(*pathspecs: str) -> list[str]:
    """The names of the files that git does not ignore, committed or not."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *pathspecs]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    return sorted(name for name in names if (ROOT / name).is_file())


def checked_hash() -> str:
    moved = [path for path in CHECKED if not path.startswith(":") and not (ROOT / path).exists()]
    if moved:
        raise SystemExit(f"FAILED: CHECKED names files that are gone: {moved}")
    digest = hashlib.sha256()
    for name in checkout_files(*CHECKED):
        contents = (ROOT / name).read_bytes()
        digest.update(f"{name}\0{len(contents)}\0".encode() + contents)
    return digest.hexdigest()


class Sandbox:
    """A copy of the checkout, with a cache of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.checkout = folder / "check out"
        for name in checkout_files():
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.checkout / name)
        self.compiled = folder / "compiled"
        wrapper = folder / "wrapper"
        wrapper.write_text(WRAPPER)
        wrapper.chmod(0o755)
        foreign = {"CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "RUSTFLAGS"}
        self.env = {key: value for key, value in os.environ.items() if key not in foreign} | {
            "RUSTC_WRAPPER": str(wrapper),
            "COMPILED": str(self.compiled),
            "DARKSWITCH_CACHE": str(folder / "cache"),
            "CARGO_PROFILE_DEV_OPT_LEVEL": "0",
            # These engines hardly search, so they need not be fast.
            "RUSTFLAGS": "-Copt-level=0",
        }

    def run(
        self, *command: str | Path, cwd: Path | None = None, ok: bool = True, **env: str
    ) -> str:
        """Return stdout and stderr together; stop if success is not as `ok` expects."""
        self.compiled.write_text("")
        done = subprocess.run(
            command,
            cwd=cwd or self.checkout,
            env=self.env | env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if (done.returncode == 0) != ok:
            raise SystemExit(f"FAILED: {command} exited with {done.returncode}:\n{done.stdout}")
        return done.stdout

    def engines_compiled(self) -> int:
        """How many engines the last command compiled."""
        return self.compiled.read_text().count("engine_")

    def parts_compiled(self) -> set[str]:
        """Which modules of the library the last command compiled for engines."""
        return set(re.findall(r"^part_(\w+) ", self.compiled.read_text(), re.MULTILINE))

    def commit(self) -> None:
        self.run("git", "init")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=check", "-c", "user.email=", "commit", "-m", "Check")

    def emitted(self, profile: str = "debug") -> dict[str, Path]:
        binaries = (self.checkout / "target" / profile).glob("darkswitch-*")
        return {binary.name.removeprefix("darkswitch-"): binary for binary in binaries}

    def append(self, name: str, text: str, before: str = "") -> Callable[[], object]:
        """Add text to a file, and return the way to undo that."""
        path = self.checkout / name
        original = path.read_text()
        path.write_text(before + original + text)
        return lambda: path.write_text(original)


def check_selection(box: Sandbox) -> None:
    files = box.checkout / "personalities"
    for path in files.glob("*.toml"):
        path.unlink()
    for name in ("flagship.toml", "maniac.toml", "mine.toml"):
        (files / name).write_text(TINY)
    for name in ("README.md", ".hidden.toml", "mine.toml~", "#mine.toml#"):
        (files / name).write_text("not TOML")

    box.run(*CHECK)
    require(not box.emitted(), "the debug profile emits nothing, and litter is ignored")
    box.run("cargo", "clippy", "--lib", "--features", "all")
    require(not box.emitted(), "clippy emits nothing")
    box.run(*CUSTOM)
    require(set(box.emitted()) == {"mine"}, "`custom` emits the files without a feature")
    require("id name" in box.run(box.emitted()["mine"], "uci"), "an emitted binary speaks UCI")
    box.run(*CHECK, "--features", "maniac")
    require("maniac" in box.emitted() and box.engines_compiled() == 1, "a feature emits its file")
    (files / "maniac.toml").unlink()
    box.run(*CUSTOM)
    require(set(box.emitted()) == {"mine"}, "the binary of a deleted file goes")
    box.run(*CHECK, "--release")
    emitted = set(box.emitted("release"))
    require(emitted == {"flagship", "mine"}, "the release profile emits every file")


def check_freshness(box: Sandbox) -> None:
    binary = box.emitted()["mine"]
    native = binary.read_bytes()
    require("Compiling" not in box.run(*CUSTOM), "a second build does nothing")
    box.append("src/lab/games/player/mod.rs", "// edited\n")
    box.append("src/cli/mod.rs", "// edited\n")
    box.run(*CUSTOM)
    require(box.engines_compiled() == 0, "editing the laboratory compiles no engine")
    binary.unlink()
    box.run(*CUSTOM)
    require(binary.exists(), "a deleted binary comes back")
    box.run(*CUSTOM, RUSTFLAGS=box.env["RUSTFLAGS"] + " -Ctarget-cpu=generic")
    require(binary.read_bytes() != native, "other flags give another binary")
    box.run(*CUSTOM)
    require(binary.read_bytes() == native, "the first flags bring the first binary back")


def check_failures(box: Sandbox) -> None:
    undo = box.append("personalities/mine.toml", "[nul_move]\n")
    output = box.run(*CHECK, ok=False)
    require("mine.toml:2" in output and "`null_move`" in output, "a bad file is explained")
    undo()
    odd = box.checkout / "personalities" / "two words.toml"
    odd.write_text(TINY)
    require("cannot name a binary" in box.run(*CHECK, ok=False), "an odd name is refused")
    odd.unlink()

    undo = box.append("src/chess/rng.rs", "const BROKEN: u8 = missing;\n")
    output = box.run(*CUSTOM, ok=False)
    require("E0425" in output and "custom build" not in output, "rustc reports a mistake in src/")
    undo()
    # Only a forged engine is compiled without the `embedded` cfg.
    undo = box.append("src/lib.rs", '#[cfg(not(embedded))]\ncompile_error!("forged");\n')
    # It is the program that fails on the build script's behalf.
    output = box.run("cargo", "check", "--features", "custom", ok=False)
    require("forge.log" in output, "a failure of the forge alone is reported")
    undo()


def check_release(box: Sandbox) -> None:
    build = ("cargo", "build", "--release", "--features")
    program = box.checkout / "target" / "release" / "darkswitch"
    box.run(*build, "flagship")
    undo = box.append("personalities/mine.toml", "", before="description = 'Just edited'\n")
    box.run(*build, "flagship,custom")
    again = {"library", "laboratory", "strongest"} & set(box.compiled.read_text().split())
    require(not again, "a release keeps the program's code for other files and features")
    listing = box.run(program, "list", cwd=box.folder)
    require("Just edited" in listing, "and the program has the edited file")
    undo()
    undo = box.append("src/cli/mod.rs", "const BROKEN: u8 = missing;\n")
    output = box.run("cargo", "check", "--release", ok=False)
    require("--> src/cli/mod.rs:" in output, "an edit to the program's code is seen")
    undo()


def check_dependent(box: Sandbox) -> None:
    dependent = box.folder / "dependent"
    box.run("cargo", "new", "--vcs", "none", dependent)
    with (dependent / "Cargo.toml").open("a") as manifest:
        manifest.write(f"darkswitch = {{ path = '{box.checkout}', features = ['all'] }}\n")
    box.run("cargo", "check", cwd=dependent)
    require(box.engines_compiled() == 0, "a dependent crate forges nothing")


def check_build_dir(box: Sandbox) -> None:
    output = box.run(*CUSTOM, CARGO_BUILD_BUILD_DIR=str(box.folder / "build"))
    where = box.folder / "build" / "debug"
    said = f"the engines are in {where}" in output
    require(said and (where / "darkswitch-mine").exists(), "with a build-dir, it says where")
    require("the engines are in" not in box.run(*CUSTOM), "without one, it says nothing")


def emission(box: Sandbox) -> None:
    # These checks are of the build script. The library would be compiled after each run of it, so
    # it is empty for cargo, though not for the forge.
    undo = box.append("src/lib.rs", "", before="#![cfg(not(embedded))]\n")
    for check in (check_selection, check_freshness, check_build_dir):
        check(box)
    undo()
    for check in (check_release, check_failures, check_dependent):
        check(box)


def install(box: Sandbox) -> None:
    box.commit()
    box.run("cargo", "package", "--no-verify")
    box.run("tar", "xf", next(box.checkout.glob("target/package/*.crate")), cwd=box.folder)
    package = next(box.folder.glob("darkswitch-*"))
    sources = {
        "package": ("--path", str(package), "--features", "all"),
        "git": ("--git", box.checkout.as_uri(), "--features", "all"),
    }
    for name, source in sources.items():
        command = ("cargo", "install", "--debug", "--locked", "--root", box.folder / name, *source)
        box.run(*command, CARGO_INCREMENTAL="0")
        require(box.engines_compiled() == 0, f"installing from {name} forges nothing")
    shutil.rmtree(package)
    shutil.rmtree(box.checkout)

    players = ("darkthought", "darkthought+null_move.enabled=false")

    def build(_: int) -> str:
        program = box.folder / "git" / "bin" / "darkswitch"
        return box.run(program, "build", *players, cwd=box.folder).splitlines()[-1]

    paths = set(ThreadPoolExecutor().map(build, range(3)))
    require(len(paths) == 1 and box.engines_compiled() == 2, "three programs share one build")
    for name in sources:
        program = box.folder / name / "bin" / "darkswitch"
        limits = ("--nodes", "2000", "--games", "4")
        output = box.run(program, "match", *players, *limits, cwd=box.folder / name)
        require("Elo" in output, f"installed from {name}, the program plays a match")


def check_openbench(box: Sandbox) -> None:
    folder = box.checkout / "scripts" / "openbench"
    weights = box.folder / "some weights.txt"
    weights.write_text("format = 1\n")
    box.append("scripts/openbench/player", "+search.default_depth=3\n")
    box.run("make", "-j", "EXE=engine-1", f"EVALFILE={weights}", cwd=folder)
    weights.unlink()
    engine = shutil.move(folder / "engine-1", box.folder / "engine-1")
    hidden = box.checkout.rename(box.folder / "hidden")

    def run(*commands: str) -> str:
        return box.run(engine, *commands, cwd=box.folder)

    require(re.search(r"^\d+ nodes \d+ nps\n\Z", run("bench"), re.MULTILINE), "bench ends right")
    options = run("uci")
    require("name Threads" in options and "name Hash" in options, "Threads and Hash are options")
    fens = run("genfens 3 seed 1 book None", "quit")
    require(fens.count("info string genfens ") == 3, "genfens prints its positions")

    hidden.rename(box.checkout)
    (folder / "player").write_text("darkthought --live\n")
    box.run("make", f"EXE={engine}", cwd=folder)
    require("option name null_move.reduction " in run("uci"), "`--live` makes the keys options")


class Author:
    """Runs the program that was built before any edit."""

    def __init__(self, box: Sandbox) -> None:
        self.box = box
        self.program = shutil.copy(box.checkout / "target/debug/darkswitch", box.folder)

    def run(self, *arguments: str, ok: bool = True, **env: str) -> str:
        return self.box.run(self.program, *arguments, ok=ok, cwd=None, **env)

    def build(self, *arguments: str, **env: str) -> dict[str, Any]:
        output = self.run("build", *arguments, "--json", ok=True, **env)
        binary: dict[str, Any] = json.loads(output[output.index("{\n") :])["binaries"][0]
        return binary


def check_edits(box: Sandbox, author: Author) -> None:
    clean = author.build("maniac")
    require(clean["dirty"] is False, "a clean checkout is not dirty")
    box.append("src/search/node.rs", "// edited\n")
    edited = author.build("maniac", DARKSWITCH_CACHE="../check out/../cache")
    require(box.parts_compiled() == {"search", "uci"}, "an edit to the search spares the rest")
    require(edited["source"] != clean["source"], "edited code has another identity")
    require("+// edited" in edited["diff"], "its diff is kept")
    for unedited in (["maniac@HEAD"], ["maniac", "--source", "embedded"]):
        require(author.build(*unedited)["path"] == clean["path"], f"{unedited} ignores the edit")

    undo = box.append("src/search/node.rs", "const BROKEN: u8 = missing;\n")
    output = author.run("build", "maniac", ok=False)
    require("--> src/search/node.rs:" in output, "a mistake is shown at its own path")
    undo()
    (box.checkout / "personalities" / "new.toml").write_text("description = 'Just added'\n")
    require("Just added" in author.run("list"), "the personalities are the working tree's")


def check_healing(box: Sandbox, author: Author) -> None:
    engine = Path(author.build("maniac")["path"])
    libraries = list(box.folder.glob("cache/workshops/*/target/*/engine/deps/*.r[lm]*"))
    for path in (engine, *libraries):
        os.truncate(path, path.stat().st_size // 2)
    author.build("maniac")
    require(libraries and "id name" in box.run(engine, "uci"), "a damaged cache heals")


def check_other_tables(box: Sandbox, author: Author) -> None:
    # The key is added just after `null_move.reduction`.
    row = re.compile(r"(heuristic null_move:.*?reduction: i32[^;]*;)", re.DOTALL)
    for path in box.checkout.glob("src/personality/**/*.rs"):
        if row.search(text := path.read_text()):
            path.write_text(row.sub(r"\1\n/// New.\nnovelty: bool = false;", text, count=1))
    player = "donninger+null_move.novelty=true"
    require("novelty = true" in author.build(player)["settings"], "a new key builds at once")
    show = ("show", player, "--source", ".")
    require("novelty = true" in author.run(*show), "and `show` knows it")
    box.append("src/search/node.rs", "// edited again\n")
    require("Compiling" not in author.run(*show), "the program is compiled only once")

    lookup = ["git", "cat-file", "-e", FIRST_RELEASE]
    found = subprocess.run(lookup, cwd=ROOT, capture_output=True, check=False)
    require(found.returncode == 0, f"this clone's history reaches {FIRST_RELEASE}")
    objects = box.run("git", "rev-parse", "--git-path", "objects", cwd=ROOT).strip()
    (box.checkout / ".git/objects/info/alternates").write_text(str(ROOT / objects))
    old = author.build(f"personalities/maniac.toml@{FIRST_RELEASE}+search.default_depth=2")
    identity = box.run(old["path"], "--version")
    require(old["commit"].startswith(FIRST_RELEASE) and old["hash"] in identity, "a release builds")


def checkout(box: Sandbox) -> None:
    box.commit()
    check_openbench(box)
    author = Author(box)
    for check in (check_edits, check_healing, check_other_tables):
        check(box, author)


def run_suite(suite: Callable[[Sandbox], None]) -> None:
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        suite(Sandbox(Path(folder).resolve()))
    print(f"{suite.__name__}: passed in {time.monotonic() - start:.0f} s")


def main() -> None:
    suites = {suite.__name__: suite for suite in (checkout, emission, install)}
    only_if_changed = sys.argv[1:] == ["--if-changed"]
    chosen = list(suites) if only_if_changed else sys.argv[1:] or list(suites)
    if not set(chosen) <= set(suites):
        raise SystemExit(__doc__)
    stamp = checked_hash()
    if only_if_changed and STAMP.exists() and STAMP.read_text().strip() == stamp:
        print(f"These very files passed before: {STAMP.relative_to(ROOT)} has their hash.")
        return
    # Each suite mostly waits for one compiler at a time.
    with ThreadPoolExecutor() as pool:
        runs = {name: pool.submit(run_suite, suites[name]) for name in chosen}
    failures = [f"{name}: {error}" for name, run in runs.items() if (error := run.exception())]
    if failures:
        raise SystemExit("\n".join(failures))
    if set(chosen) == set(suites):
        STAMP.write_text(stamp + "\n")
        print(f"Commit {STAMP.relative_to(ROOT)}, so that CI need not repeat this.")


if __name__ == "__main__":
    main()
