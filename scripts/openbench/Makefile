# Builds the player named in the file `player` as an OpenBench engine:
	words=" $$(sed -e '/^[[:space:]]*#/d' player | tr -s '[:space:]' ' ') " && \
	case "$$words" in *" --live "*) live=--live ;; *) live= ;; esac && \
	player=$$(printf '%s\n' "$$words" | sed -e 's/ --live / /' | tr -d ' ') && \
	binary=$$(cd ../.. && cargo run --locked --bin darkswitch -- \
		build $$live "$$player$${EVALFILE:++eval.weights=$$EVALFILE}") && \
	cp -f "$$binary" "$$EXE"
