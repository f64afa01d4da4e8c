# The Python wheel. docs/installing.md explains it. pip reaches `wheel-files` through
# scripts/wheel/hook.py, and `make wheel` has pip do so with WHEEL_LDFLAGS for an old glibc.

WHEEL_FILES := $(BUILD)/wheel/files
WHEEL_INPUTS := $(call object,$(CLI_SOURCES)) $(INTERNAL) $(LIBRARY_OBJECTS)

.PHONY: wheel wheel-files

wheel: $(WHEEL_INPUTS)
	+scripts/wheel/make-portable.sh $(BUILD)

# Here the program computes through the library, so that the GPU code is in the wheel only once.
# zlib is linked statically, since auditwheel does not bundle it and a system may lack it.
wheel-files: private LIBRARY_LIBS := $(patsubst -lz,$(call archive_or_shared,z),$(LIBRARY_LIBS))
wheel-files: $(WHEEL_INPUTS)
	@rm -rf $(WHEEL_FILES) && mkdir -p $(WHEEL_FILES)
	$(call link_shared,$(WHEEL_FILES)/libgridgen.so.1,$(WHEEL_LDFLAGS) -s -z defs)
	$(CC) $(GG_CFLAGS) $(CFLAGS) $(WHEEL_LDFLAGS) -s $(LDFLAGS) -o $(WHEEL_FILES)/gridgen \
	    $(call object,$(CLI_SOURCES)) $(WHEEL_FILES)/libgridgen.so.1 $(INTERNAL) \
	    $(patsubst -lz,$(call archive_or_shared,z),$(PROGRAM_LIBS)) $(LIBRARY_LIBS) $(LDLIBS) \
	    -Wl,-rpath,'$$ORIGIN'
	scripts/wheel/copy-licences.sh $(WHEEL_FILES)/licenses $(CUDA_TOP)
