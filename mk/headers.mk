# Tests of the device side of the CUDA headers, and of the math library against MPFR.
TESTS += test-headers
test-headers: all
	@tests/headers/run $(BUILD)
