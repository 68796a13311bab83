# cuRAND. Its headers and its library skip ahead by tables that the build computes.
$(eval $(call cuda_library,curand,src/libs/curand,10,999,203,))

RANDOM_JUMPS := $(LIBS_OBJ)/curand/heddle_random_jumps.h
$(RANDOM_JUMPS): src/libs/curand/jumps/jumps.c include/heddle/random/steps.h
	@mkdir -p $(@D)
	$(CC) $(HEDDLE_CFLAGS) $(CFLAGS) $< -o $(@D)/jumps
	$(@D)/jumps >$@.new && mv $@.new $@

$(TOOLKIT)/include/heddle_random_jumps.h: $(RANDOM_JUMPS) $(TOOLKIT)/include/cuda.h
	cp $< $@
libcurand: $(TOOLKIT)/include/heddle_random_jumps.h

$(BUILD)/obj/src/libs/curand/dealt.o tidy/src/libs/curand/dealt.c: $(RANDOM_JUMPS)
$(BUILD)/obj/src/libs/curand/dealt.o tidy/src/libs/curand/dealt.c: \
	private HEDDLE_CFLAGS += -isystem $(dir $(RANDOM_JUMPS))

# GCC vectorises loops of unknown length only at this level.
$(addprefix $(BUILD)/obj/src/libs/curand/,convert.o dealt.o philox.o): private CFLAGS += -O3

TESTS += test-curand
test-curand: all
	tests/curand/run $(HEDDLE)
