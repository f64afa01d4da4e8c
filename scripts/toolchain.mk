# Finds the libraries and the CUDA compiler, and sets the flags that every build needs.
# The user's CFLAGS, CPPFLAGS and LDFLAGS come on top of these.

OBJCOPY ?= objcopy
PYTHON ?= $(shell scripts/find-python.sh)

HDF5_CPPFLAGS ?= $(patsubst -I%,-isystem %,$(shell pkg-config --cflags hdf5 2>/dev/null))
HDF5_LIBS ?= $(shell scripts/hdf5-libs.sh $(CC) $(LDFLAGS))
SPGLIB_LIBS ?= $(shell scripts/spglib-libs.sh $(CC) $(LDFLAGS))

# Static where the compiler has the archives, so that runs without compression or pictures do not
# wait for them to load.
archive_or_shared = $(or $(filter /%,$(shell $(CC) -print-file-name=lib$(1).a)),-l$(1))
EXPORT_LIBS ?= $(call archive_or_shared,deflate) $(call archive_or_shared,png)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
            -Wformat=2 -Wundef $(if $(WERROR),-Werror)

# HDF5 2 gives H5Dread_chunk one more argument, unless it is asked for the first version.
GG_CPPFLAGS := -D_GNU_SOURCE -DH5Dread_chunk_vers=1 -Iinclude -Isrc -I. $(HDF5_CPPFLAGS)
# Only the vector loops may fuse a multiply and an add; no code reads errno after a maths call.
GG_CFLAGS := -std=c11 -fopenmp-simd -pthread -fPIC -fvisibility=hidden -fno-math-errno -fno-trapping-math \
             $(WARNINGS)
PROGRAM_LIBS := $(HDF5_LIBS) $(EXPORT_LIBS)
OTHER_LIBS := -lcjson -lutf8proc -lz -lm

# For geometry on three-vectors: unroll the loops over x, y and z, and do not pack two of the three
# into a vector register, which is slower than leaving them scalar.
SCALAR_CFLAGS := $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),, \
                     -fpeel-loops -fno-tree-slp-vectorize)

ifeq ($(origin NVCC),undefined)
NVCC := $(shell scripts/find-nvcc.sh)
endif

ifneq ($(NVCC),)
# Machine code for each of these that nvcc knows, and PTX of the last for newer cards.
CUDA_ARCH ?= $(filter $(patsubst sm_%,%,$(shell $(NVCC) --list-gpu-code)),70 75 80 86 90 100 120)
ARCHES := $(shell printf '%s\n' $(subst sm_,,$(CUDA_ARCH)) | tr ',;' '\n\n' | tr -d . | sort -n)
GENCODE := $(foreach arch,$(ARCHES),-gencode arch=compute_$(arch),code=sm_$(arch)) \
           -gencode arch=compute_$(lastword $(ARCHES)),code=compute_$(lastword $(ARCHES))

# Without exceptions and guarded statics, the program does not need the C++ library.
NVCCFLAGS ?= -O3 -lineinfo
GG_NVCCFLAGS := -std=c++17 -Iinclude -I. $(GENCODE) -Wno-deprecated-gpu-targets \
                -Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics,-Wall,-Wextra \
                $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror)

# The CUDA runtime is linked by its full path. With -L, the toolkit's own copies of other libraries
# could take the place of the system's.
CUDA_HOME_FOUND := $(dir $(realpath $(shell command -v $(NVCC))))..
CUDA_TOP := $(shell $(NVCC) --dryrun -c -x cu /dev/null 2>&1 | sed -n 's/^\#\$$ TOP=//p')
CUDART := $(firstword $(wildcard $(foreach top,$(CUDA_TOP) $(CUDA_HOME_FOUND), \
              $(top)/lib64/libcudart_static.a $(top)/lib/libcudart_static.a)) -lcudart_static)
OTHER_LIBS += $(CUDART) -ldl -lrt
endif

LIBRARY_LIBS := $(SPGLIB_LIBS) $(OTHER_LIBS)
