# What is built from what.

PROGRAM := $(BUILD)/gridgen
STATIC_LIBRARY := $(BUILD)/libgridgen.a
SHARED_LIBRARY := $(BUILD)/libgridgen.so.1
PACKAGE := $(BUILD)/python/gridgen

object = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))

# The library computes; the program stores, prints and schedules.
ALL_SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
CLI_SOURCES := $(filter src/cli/%,$(ALL_SOURCES))
STORING_SOURCES := $(filter src/batch/% src/job/% src/store/%,$(ALL_SOURCES))
HOST_OBJECTS := $(call object,$(filter-out $(CLI_SOURCES) $(STORING_SOURCES),$(ALL_SOURCES)))

UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_SUPPORT := $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(UNIT_SOURCES))
FAULTY_PROGRAMS := $(BUILD)/tests/faults/gridgen $(BUILD)/tests/faults/calls
FAULT_OBJECTS := $(call object,$(wildcard tests/faults/*.c))
BENCHMARKS := $(patsubst %.c,$(BUILD)/%,$(wildcard bench/*.c))

# Without nvcc, kernels/cuda/absent.c answers every CUDA call with "not compiled in".
KERNEL_SOURCES := $(wildcard kernels/*/*.cu)
ifneq ($(NVCC),)
KERNEL_OBJECTS := $(call object,$(KERNEL_SOURCES))
DEVICE_OBJECTS := $(KERNEL_OBJECTS) $(BUILD)/kernels/device-link.o
else
DEVICE_OBJECTS := $(call object,$(wildcard kernels/*/*.c))
endif

COMPILE := $(CC) $(GG_CPPFLAGS) $(CPPFLAGS) $(GG_CFLAGS) $(CFLAGS)
COMPILE_CUDA := $(NVCC) $(GG_NVCCFLAGS) $(NVCCFLAGS)
LIBRARY_OBJECTS := $(HOST_OBJECTS) $(DEVICE_OBJECTS)

# The program, the tests and the benchmarks also call helpers that the library does not export, so
# they link its objects, from an archive that is not installed.
INTERNAL := $(BUILD)/internal.a
LINK = $(CC) $(GG_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(INTERNAL) \
       $(PROGRAM_LIBS) $(LIBRARY_LIBS) $(LDLIBS)
link_shared = $(CC) $(GG_CFLAGS) $(CFLAGS) $(2) $(LDFLAGS) -shared -o $(1) $(LIBRARY_OBJECTS) \
              $(LIBRARY_LIBS) $(LDLIBS) \
              -Wl,-soname,$(notdir $(1)),--version-script=scripts/exports.map,-z,nodelete
LINKED := $(INTERNAL) $(DEVICE_OBJECTS) $(BUILD)/link.flags

# On a terminal, one line names the file in hand. V=1 shows the commands instead.
show = $(if $(and $(MAKE_TERMOUT),$(filter-out 1,$(or $(V),0))),printf '\033[K%s\r' '$(1)')

.PHONY: all programs FORCE

all: $(PROGRAM) $(STATIC_LIBRARY) $(SHARED_LIBRARY) $(PACKAGE)
	@$(call show,)
programs: all $(FAULTY_PROGRAMS) $(UNIT_TESTS) $(BENCHMARKS)

$(PROGRAM): $(call object,$(CLI_SOURCES)) $(LINKED)
	$(LINK)
	@$(call show,)
	@echo 'Built $@$(if $(NVCC),, for the CPU only: there is no nvcc. To use a GPU, see docs/building.md).'

# Both libraries export the header's names and no others, since they share a process with others'.
$(SHARED_LIBRARY): $(LIBRARY_OBJECTS) scripts/exports.map $(BUILD)/link.flags
	$(call link_shared,$@)

$(STATIC_LIBRARY): $(LIBRARY_OBJECTS) $(BUILD)/link.flags
	$(LD) -r --force-group-allocation -o $(@:.a=.o) $(LIBRARY_OBJECTS)
	$(OBJCOPY) --wildcard --keep-global-symbol='gridgen_*' $(@:.a=.o)
	@rm -f $@
	$(AR) rcs $@ $(@:.a=.o)

# The Python package of this build, as links: PYTHONPATH=$(BUILD)/python imports it.
$(PACKAGE): python/gridgen | $(SHARED_LIBRARY)
	@rm -rf $@ && mkdir -p $@
	ln -sr python/gridgen/*.py python/gridgen/py.typed $(SHARED_LIBRARY) $@

$(UNIT_TESTS): %: %.o $(call object,$(UNIT_SUPPORT)) $(LINKED)
	$(LINK) -lcmocka

# Programs whose allocations and writes can be made to fail. Our objects are first linked alone, so
# that --wrap redirects their calls and not those of static libraries.
$(BUILD)/tests/faults/gridgen.o: $(call object,$(CLI_SOURCES) $(STORING_SOURCES))
$(BUILD)/tests/faults/calls.o: $(BUILD)/tests/library/calls.o
$(FAULTY_PROGRAMS:=.o): $(HOST_OBJECTS) $(FAULT_OBJECTS)
	$(LD) -r -o $@ $(filter-out $(FAULT_OBJECTS),$^) \
	    $$(nm $(FAULT_OBJECTS) | sed -n 's/.* T __wrap_/--wrap=/p')

$(FAULTY_PROGRAMS): %: %.o $(FAULT_OBJECTS) $(LINKED)
	$(LINK)

$(BENCHMARKS): %: %.o $(LINKED)
	$(LINK)

$(INTERNAL): $(call object,$(STORING_SOURCES)) $(HOST_OBJECTS) $(BUILD)/link.flags
	@rm -f $@
	$(AR) rcs $@ $(filter %.o,$^)

$(BUILD)/%.o: %.c $(BUILD)/c.flags
	@mkdir -p $(@D)
	@$(call show,Compiling $<)
	$(COMPILE) $(FILE_CFLAGS) -MMD -MP -c -o $@ $<

# Below -O3, gcc does not vectorise loops of unknown length.
VECTORISE := -O3
$(addprefix $(BUILD)/src/,field/cpu_loops.o energy/cpu_sums.o energy/sampler.o \
                           energy/molecules.o energy/site_tables.o energy/saddle.o \
                           energy/atom_list.o): \
    FILE_CFLAGS := $(VECTORISE) -ffp-contract=fast
# Fast maths turns 1 / sqrtf into an estimate and a Newton step. These loops meet no infinity or NaN.
$(BUILD)/src/energy/ewald_loops.o: FILE_CFLAGS := $(VECTORISE) -ffast-math -ffp-contract=fast
$(BUILD)/src/pores/%.o: FILE_CFLAGS := $(SCALAR_CFLAGS) -ffp-contract=off
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(BUILD)/src/pores/routines_avx2.o: FILE_CFLAGS := $(SCALAR_CFLAGS) -ffp-contract=off -mavx2
endif

$(BUILD)/%.o: %.cu $(BUILD)/cuda.flags
	@mkdir -p $(@D)
	@$(call show,Compiling $<)
	$(COMPILE_CUDA) $(FILE_NVCCFLAGS) -rdc=true -MMD -MP -c -o $@ $<

# Pore geometry then rounds as it does on the host.
$(BUILD)/kernels/pores/%.o: FILE_NVCCFLAGS := -fmad=false
# `run` and `batch` use two instances of this kernel. nvcc would fuse different operations in each,
# and their fields would differ in the last bit.
$(BUILD)/kernels/distance/tiled.o: FILE_NVCCFLAGS := -fmad=false

$(BUILD)/kernels/device-link.o: $(KERNEL_OBJECTS)
	$(COMPILE_CUDA) -dlink -o $@ $^

# Each .flags file changes only when its command does, and then rebuilds what the command made.
$(BUILD)/c.flags: export COMMAND := $(COMPILE)
$(BUILD)/cuda.flags: export COMMAND := $(COMPILE_CUDA)
$(BUILD)/link.flags: export COMMAND := $(LDFLAGS) $(PROGRAM_LIBS) $(LIBRARY_LIBS) $(LDLIBS) $(ALL_SOURCES)
$(BUILD)/%.flags: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' "$$COMMAND" | cmp -s - $@ || printf '%s\n' "$$COMMAND" > $@

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/tests/*/*.d \
                    $(BUILD)/kernels/*/*.d)
