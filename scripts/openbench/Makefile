# Builds the player named in the file `player` as an OpenBench engine:
#     make EXE=name [EVALFILE=/absolute/path/to/weights]
# OpenBench passes no other variable, so each variant is a branch with its own `player`.

EXE ?= darkswitch
# The recipe reads both from the environment, where no character needs quoting.
export EXE EVALFILE
export DARKSWITCH_CACHE ?= $(abspath ../../target/openbench)

# The laboratory is built in the debug profile, which emits no other personality.
# The engine that it forges is always optimised, for this machine's CPU.
.PHONY: engine
engine:
	player=$$(sed -e '/^[[:space:]]*#/d' player | tr -d '[:space:]') && \
	binary=$$(cd ../.. && cargo run --locked --bin darkswitch -- \
		build "$$player$${EVALFILE:++eval.weights=$$EVALFILE}") && \
	cp -f "$$binary" "$$EXE"
