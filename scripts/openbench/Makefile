# Builds the player named in the file `player` as an OpenBench engine:
#     make EXE=name [EVALFILE=/absolute/path/to/file]
# EVALFILE holds classical weights if it is text, and otherwise a network of the player's shape.
# OpenBench passes no other variable, so each variant is a branch with its own `player`.

EXE ?= darkswitch
# The recipe reads both from the environment, where no character needs quoting.
export EXE EVALFILE
export DARKSWITCH_CACHE ?= $(abspath ../../target/openbench)

# The laboratory is built in the debug profile, which emits no other personality.
# The engine that it forges is always optimised, for this machine's CPU.
.PHONY: engine
engine:
	words=" $$(sed -e '/^[[:space:]]*#/d' player | tr -s '[:space:]' ' ') " && \
	case "$$words" in *" --live "*) live=--live ;; *) live= ;; esac && \
	player=$$(printf '%s\n' "$$words" | sed -e 's/ --live / /' | tr -d ' ') && \
	if grep -Isq . "$$EVALFILE"; then key=eval.weights; else key=network.file; fi && \
	binary=$$(cd ../.. && cargo run --locked --bin darkswitch -- \
		build $$live "$$player$${EVALFILE:++$$key=$$EVALFILE}") && \
	cp -f "$$binary" "$$EXE"
