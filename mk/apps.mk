# The applications: each folder apps/NAME becomes heddle-NAME. `make apps APP_NVCC=nvcc` builds the
# same sources with NVIDIA's compiler, into build/nvcc.
APP_NAMES := $(filter-out common,$(notdir $(patsubst %/,%,$(wildcard apps/*/))))
APP_FLAGS ?= -O2 -arch=sm_80
APP_LIBS := -l:libjansson.a -l:libpng16.a -l:libz.a -lm
HEDDLE_CFLAGS += -Iapps

ifdef APP_NVCC
APP_BUILD := $(BUILD)/nvcc
APP_CC := $(APP_NVCC)
else
APP_BUILD := $(BUILD)
APP_CC := $(BUILD)/bin/heddle cc
APP_LIBS += -Xlinker -rpath,'$$ORIGIN/../cuda/lib64'
# The toolkit's rules come in later files, so what they make is named here.
APP_TOOLS = $(HEDDLE) $(filter $(TOOLKIT)/%,$(ALL))
endif

.SECONDEXPANSION:
app_objects = $(call objects,apps/$(1)) \
	$(patsubst %.cu,$(APP_BUILD)/obj/%.cu.o,$(wildcard apps/$(1)/*.cu))

$(APP_BUILD)/obj/%.cu.o: %.cu $$(APP_TOOLS)
	@mkdir -p $(@D)
	@echo cuda $<
	@$(APP_CC) $(APP_FLAGS) -std=c++17 -Iapps -Xcompiler -Wall,-Wextra,-Werror \
		-MMD -MP -MF $(@:.o=.d) -MT $@ -c $< -o $@
-include $(wildcard $(BUILD)/nvcc/obj/apps/*/*.d)

APP_COMMON := $(APP_BUILD)/obj/apps/libcommon.a
$(APP_COMMON): $(call app_objects,common)
	rm -f $@
	$(AR) rcs $@ $^

APPS := $(addprefix $(APP_BUILD)/bin/heddle-,$(APP_NAMES))
$(APPS): $(APP_BUILD)/bin/heddle-%: $$(call app_objects,$$*) $(APP_COMMON)
	@mkdir -p $(@D)
	$(APP_CC) $(APP_FLAGS) $^ -o $@ $(APP_LIBS)

.PHONY: apps
apps: $(APPS)
ALL += $(APPS)
