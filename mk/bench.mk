# The benchmarks. BENCH_FLAGS goes to the script, as in `make bench BENCH_FLAGS="--only fft"`.
BENCHES := $(addprefix bench-,check gpu jacobi scaling startup)

.PHONY: bench $(BENCHES)
bench: all
	bench/compare --cuda-cc "'$(BUILD)/bin/heddle' cc" $(BENCH_FLAGS)

$(BENCHES): bench-%: all
	bench/$* --heddle "$(BUILD)/bin/heddle" $(BENCH_FLAGS)
