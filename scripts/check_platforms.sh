#!/usr/bin/env bash
# Checks the systems that this machine is not:  scripts/check_platforms.sh [CHECK...]
#
#   windows, macos   Type-check the program for x86-64 Windows, or for macOS on Arm.
#   arm              Type-check it for Arm Linux, and run the flagship's bench under qemu-user.
#   wine             Build it for Windows with mingw, and play a match under Wine.
#
# The default is the first three, which need their targets' standard libraries (`rustup target add`).
# `arm` also needs qemu-user and gcc-aarch64-linux-gnu; `wine` needs Wine, mingw-w64 and rust-src.
set -euo pipefail
cd "$(dirname "$0")/.."
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target/platforms}
native=${DARKSWITCH:-target/release/darkswitch}

same_bench() {
    local ours theirs
    ours=$("$native" bench | tail -n 1 | cut -d ' ' -f 1)
    theirs=$("$@" bench | tail -n 1 | cut -d ' ' -f 1)
    echo "bench: $ours nodes here, $theirs there"
    [[ $ours == "$theirs" ]]
}

check_windows() {
    cargo check --locked --target x86_64-pc-windows-msvc
}

check_macos() {
    cargo check --locked --target aarch64-apple-darwin
}

# The network's sums go through NEON there, so an equal count shows that they agree.
check_arm() {
    local target=aarch64-unknown-linux-gnu
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        cargo check --locked --target $target --features flagship
    same_bench qemu-aarch64 -L /usr/aarch64-linux-gnu "$CARGO_TARGET_DIR/$target/debug/darkswitch-flagship"
}

# Rust asks Windows for random numbers by a function that Wine 8 lacks.
supply_process_prng() {
    x86_64-w64-mingw32-gcc -shared -o "$1/bcryptprimitives.dll" -x c - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
END
}

check_wine() {
    local target=x86_64-pc-windows-gnu
    RUSTC_BOOTSTRAP=1 cargo build --locked -Zbuild-std --target $target
    supply_process_prng "$CARGO_TARGET_DIR/$target/debug"
    same_bench wine "$CARGO_TARGET_DIR/$target/debug/darkswitch.exe"
    (
        cd "$CARGO_TARGET_DIR/$target/debug"
        rm -rf match
        # The second match resumes the first.
        for games in 4 8; do
            wine darkswitch.exe match ./darkswitch.exe ./darkswitch --source embedded \
                --nodes 2000 --for 2:nodes=500 --games $games --out match
        done
        [[ $(grep -c '^\[Result' match/games.pgn) == 8 ]]
    )
}

(($#)) || set -- windows macos arm
for check in "$@"; do
    "check_$check"
    echo "== $check passed"
done
