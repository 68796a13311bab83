# Heddle. Each part has its rules in mk/, and adds to ALL (built by `make`) and TESTS (targets
# that `make test` runs).
BUILD ?= build
CFLAGS ?= -O2 -g
BUILD_ID := $(shell find src include -type f -print0 2>/dev/null | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -c1-16)
HEDDLE_CFLAGS := -std=c17 -D_GNU_SOURCE -Isrc -Wall -Wextra -Werror -fPIC -fvisibility=hidden \
	-ffp-contract=off -fno-math-errno -pthread -DHEDDLE_BUILD_ID='"$(BUILD_ID)"'

.DEFAULT_GOAL := all
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(addsuffix /*.c,$(1))))

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(HEDDLE_CFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# The identifier keys the disk cache, so it must follow every change to the sources.
$(BUILD)/obj/src/support/version.o: $(BUILD)/obj/build-id
$(BUILD)/obj/build-id: FORCE
	@mkdir -p $(@D)
	@echo $(BUILD_ID) | cmp -s - $@ || echo $(BUILD_ID) >$@

# The compiler and the engines, for the driver and the tests to link.
CORE := $(BUILD)/obj/libcore.a
CORE_LIBS := -l:libxxhash.a -l:libzstd.a -l:liblz4.a -lm -ldl -pthread
$(CORE): $(call objects,$(addprefix src/,support ir ptx interp simd jit engine))
	rm -f $@
	$(AR) rcs $@ $^

include $(sort $(wildcard mk/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.PHONY: FORCE all test clean $(TESTS)
.SECONDARY:
all: $(CORE) $(ALL)
test: $(TESTS)
clean:
	rm -rf $(BUILD)
