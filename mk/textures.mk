# Tests of arrays, textures and surfaces, and of launches from device code.
TESTS += test-textures
test-textures: all
	@tests/textures/run $(BUILD)
