# Tests of the device side of the CUDA headers, and of the math library against MPFR.
TESTS += test-headers
test-headers: all
	@HEDDLE_CACHE=$(abspath $(BUILD))/test-cache tests/headers/run $(BUILD)
