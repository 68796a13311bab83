# Programs that GCC builds for OpenACC and OpenMP offload.
TESTS += test-offload
test-offload: all
	tests/offload/run $(BUILD)

.PHONY: bench-offload
bench-offload: all
	bench/offload $(BUILD)
