# heddle-fit against iminuit and RooFit. mk/apps.mk builds and tests it.
.PHONY: bench-fit
bench-fit: $(BUILD)/bin/heddle-fit
	bench/fit --heddle "$(BUILD)/bin/heddle" $(BENCH_FLAGS)
