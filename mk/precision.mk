# heddle precision. Its observer is part of the driver, and its report of the command.

# At -O2, gcc vectorises no loop that leaves a remainder.
$(BUILD)/obj/src/tools/precision/samples.o: override CFLAGS += -O3

TESTS += test-precision
test-precision: all
	tests/precision/run $(BUILD)/bin/heddle
