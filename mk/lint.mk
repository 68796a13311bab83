# The linters. Programs that stand for users' code keep the layout that they came with.
llvm_tool = $(firstword $(shell for version in 22 21 20 19; do command -v $(1)-$$version; done; true) $(1))
sources_named = $(shell find $(wildcard src include tests examples bench) -type f \( $(1) \) \
	-not -path 'tests/programs/*' | sort)
TIDY_TARGETS := $(addprefix tidy/,$(call sources_named,-name '*.c'))

.PHONY: lint lint-format lint-shell $(TIDY_TARGETS)
lint: lint-format lint-shell $(TIDY_TARGETS)

lint-format:
	@echo clang-format
	@$(call llvm_tool,clang-format) --dry-run --Werror \
		$(call sources_named,-name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.[ch]pp')

lint-shell:
	shellcheck -x $$(grep -rlE '^#!.*(/| )(ba)?sh$$' $(wildcard .ci scripts tests bench))

$(TIDY_TARGETS): tidy/%:
	@echo clang-tidy $*
	@$(call llvm_tool,clang-tidy) --quiet $* -- $(HEDDLE_CFLAGS) -fno-caret-diagnostics \
		-isystem $$($(call llvm_config,$(firstword $(LLVM_VERSIONS))) --includedir)
