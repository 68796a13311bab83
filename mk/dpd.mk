# heddle-dpd uses MPI if its compiler wrapper is there. `make MPICC=` builds without it.
MPICC ?= mpicc
MPI_COMMAND := $(if $(MPICC),$(shell $(MPICC) -show 2>/dev/null))
MPI_CFLAGS := $(if $(MPI_COMMAND),-DDPD_MPI $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_COMMAND))))
MPI_FOLDERS := $(patsubst -L%,%,$(filter -L%,$(MPI_COMMAND)))
MPI_LIBS := $(foreach folder,$(MPI_FOLDERS),-L$(folder) -Xlinker -rpath,$(folder)) \
	$(filter -l%,$(MPI_COMMAND))

DPD_RANKS := $(BUILD)/obj/apps/dpd/ranks.o
$(DPD_RANKS) tidy/apps/dpd/ranks.c: private HEDDLE_CFLAGS += $(MPI_CFLAGS)
$(APP_BUILD)/bin/heddle-dpd: private APP_LIBS += $(MPI_LIBS)
$(DPD_RANKS): $(BUILD)/obj/mpi-command
$(BUILD)/obj/mpi-command: FORCE
	@mkdir -p $(@D)
	@echo '$(MPI_COMMAND)' | cmp -s - $@ || echo '$(MPI_COMMAND)' >$@

$(BUILD)/obj/apps/dpd/builtin.o: $(wildcard $(addprefix examples/dpd/*/,CONTROL FIELD START))

# The same program without MPI, for the tests.
DPD_ALONE := $(APP_BUILD)/tests/heddle-dpd-alone
$(DPD_ALONE): apps/dpd/ranks.c $(filter-out $(DPD_RANKS),$(call app_objects,dpd)) $(APP_COMMON)
	@mkdir -p $(@D)
	$(CC) $(HEDDLE_CFLAGS) $(CFLAGS) -c $< -o $@.o
	$(APP_CC) $(APP_FLAGS) $@.o $(filter-out $<,$^) -o $@ $(APP_LIBS)
test-apps: $(DPD_ALONE)

# Name the peers, as in BENCH_FLAGS="--hoomd PYTHON --lammps LMP".
.PHONY: bench-dpd
bench-dpd: all
	bench/dpd --heddle "$(BUILD)/bin/heddle" $(BENCH_FLAGS)
