# The driver: libheddle.so, the name that `heddle run` gives it, and a stub for linkers.
DRIVER := $(BUILD)/cuda/lib64/libheddle.so
DRIVER_OBJECTS := $(call objects,src/device src/driver)

# Its threads and signal handlers outlive any dlclose.
$(DRIVER): $(DRIVER_OBJECTS) $(CORE) src/driver/exports.map
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -shared -o $@ $(DRIVER_OBJECTS) $(CORE) $(CORE_LIBS) \
		-Wl,-soname,libheddle.so,--version-script=src/driver/exports.map \
		-Wl,-Bsymbolic,-z,now,-z,nodelete

$(BUILD)/cuda/driver/libcuda.so.1: | $(DRIVER)
	@mkdir -p $(@D)
	ln -sf ../lib64/libheddle.so $@

# Each function of the stub returns CUDA_ERROR_STUB_LIBRARY.
$(BUILD)/cuda/lib64/stubs/libcuda.so: $(DRIVER)
	@mkdir -p $(@D)
	nm -D --defined-only $< | sed -n 's/.* T \(.*\)/int \1(void) { return 34; }/p' | \
		$(CC) -shared -fPIC -xc - -o $@ -Wl,-soname,libcuda.so.1

ALL += $(DRIVER) $(BUILD)/cuda/driver/libcuda.so.1 $(BUILD)/cuda/lib64/stubs/libcuda.so
