#!/usr/bin/env bash
# Regenerates every figure on what switches cost and are worth: docs/overhead.md, docs/ablation.md,
# docs/ablation.svg and docs/heinz.md. It takes over an hour; games and suites resume if it is stopped.
set -euo pipefail

if (($# < 1)) || [[ ! -d $1 ]]; then
    echo "usage: $0 SUITES [FLAG...]" >&2
    echo "SUITES is a folder with ecm.epd, wac.epd and wcs.epd; the flags go to heinz.py." >&2
    exit 2
fi
scripts=$(dirname "$0")

if [[ -z ${DARKSWITCH:-} ]]; then
    cargo build --release --manifest-path "$scripts/../Cargo.toml"
fi
"$scripts/overhead.py"
"$scripts/ablation.py" --every-switch
"$scripts/ablation.py"
"$scripts/heinz.py" "$@"
