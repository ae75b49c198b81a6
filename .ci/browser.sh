#!/usr/bin/env bash
# The checks of the pages, which need more than Rust. Give `install`, and then `lint` or `test`.
# `test` drives Chromium through the pages of the program that DARKSWITCH names.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/target/ci/conda
bin=tests/browser/node_modules/.bin
wasm='wasm32-unknown-unknown'

has_wasm() {
    [[ -d $(rustc --print target-libdir --target "$wasm") ]]
}

install() {
    local sudo=() packages=(actionlint)
    if ! command -v chromium >/dev/null; then
        ((EUID == 0)) || sudo=(sudo)
        "${sudo[@]}" apt-get update -qq
        "${sudo[@]}" apt-get install -qqy --no-install-recommends chromium fonts-dejavu-core >/dev/null
    fi
    npm ci --prefix tests/browser --no-audit --no-fund
    # Where rustup cannot add the target, conda-forge has it, with the compiler that it was made by.
    has_wasm || rustup target add "$wasm" 2>/dev/null || packages+=(rust=1.94.0 "rust-std-$wasm=1.94.0")
    [[ -x $tools/bin/actionlint ]] || micromamba create -qy -p "$tools" -c conda-forge "${packages[@]}"
}

lint() {
    "$bin/eslint" --config tests/browser/eslint.config.js src tests/browser
    "$bin/tsc" --project tests/browser
    "$tools/bin/actionlint"
    # No crate of the checkout holds this file, so `cargo fmt` does not see it.
    local root=src/lab/study/web/module/main.rs
    diff "$root" <(rustfmt --edition 2024 <"$root")
}

test_pages() {
    has_wasm || export DARKSWITCH_WASM_RUSTC=${DARKSWITCH_WASM_RUSTC:-$tools/bin/rustc}
    node --test --test-concurrency=2 --test-reporter=spec tests/browser/*.test.js
}

case ${1:-} in
install | lint) "$1" ;;
test) test_pages ;;
*)
    echo "usage: $0 install|lint|test" >&2
    exit 2
    ;;
esac
