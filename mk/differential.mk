# The differential fuzzer. Its quick run also replays the failures kept in tests/fuzz/cases.
FUZZER := $(BUILD)/tests/fuzz/fuzz
FUZZ_CASES := $(wildcard tests/fuzz/cases/*.ptx)

$(FUZZER): $(call objects,tests/fuzz) $(BUILD)/obj/tests/unit/harness.o $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $^ -o $@ $(CORE_LIBS)

TESTS += test-differential
test-differential: $(FUZZER)
	$(if $(FUZZ_CASES),$(FUZZER) --strict $(FUZZ_CASES))
	$(FUZZER) --count 60 --jobs 2 --shrink 10 --save $(BUILD)/fuzz
