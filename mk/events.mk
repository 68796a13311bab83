# heddle-events holds its reference points, and has a benchmark against its own source as scalar C.
$(BUILD)/obj/apps/events/validate.o: $(wildcard apps/events/reference/*.tsv)

.PHONY: bench-events
bench-events: all
	bench/events --heddle "$(BUILD)/bin/heddle" $(BENCH_FLAGS)
