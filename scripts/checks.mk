# Running what is built, and checking the source. docs/building.md explains the targets.

.PHONY: demo unit-test test coverage sanitize-gpu race-test slurm-test bench generated format lint

WITH_PACKAGE = PYTHONPATH="$(abspath $(BUILD))/python$${PYTHONPATH:+:$$PYTHONPATH}"

demo: $(PROGRAM)
	$(PROGRAM) run configs/irmof-1.json --output $(BUILD)/demo/IRMOF-1.h5 \
	    $$($(PROGRAM) devices | grep -q '^cuda [0-9]' && echo --backend cuda)

unit-test: $(UNIT_TESTS)
	@failed=0; for test in $^; do echo "== $$test"; $$test || failed=1; done; exit $$failed

test: all $(FAULTY_PROGRAMS) unit-test
	GRIDGEN=$(PROGRAM) $(WITH_PACKAGE) $(PYTHON) -B -m pytest $(PYTEST_FLAGS)

# The lines that the tests run, in a build of its own.
coverage:
	mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	$(MAKE) test BUILD=$(BUILD)/coverage NVCC= CFLAGS='-O1 -g --coverage'
	gcovr $(BUILD)/coverage --filter src/ --filter kernels/ --print-summary \
	    --html-details $(BUILD)/coverage/index.html

GPU_TESTS := $(addprefix $(BUILD)/tests/unit/test_,api contexts field field_faults labels pores_gpu energy potential molecules)
sanitize-gpu: $(GPU_TESTS)
	for tool in memcheck racecheck initcheck; do for test in $^; do \
	    TEST_GPU_ONLY=1 compute-sanitizer --tool $$tool --error-exitcode 1 $$test || exit; \
	done; done

# Several contexts, and a batch's workers, under ThreadSanitizer in a build of its own.
race-test:
	$(MAKE) all $(BUILD)/tsan/tests/unit/test_contexts BUILD=$(BUILD)/tsan NVCC= \
	    CFLAGS='-O1 -g -fsanitize=thread'
	$(BUILD)/tsan/tests/unit/test_contexts
	GRIDGEN=$(BUILD)/tsan/gridgen $(PYTHON) -B -m pytest tests/cli/test_batch_threads.py $(PYTEST_FLAGS)

slurm-test: $(PROGRAM)
	tests/slurm/install.sh
	GRIDGEN=$(PROGRAM) PYTHONPATH=tests/cli $(PYTHON) -B -m pytest tests/slurm $(PYTEST_FLAGS)

bench: $(PROGRAM) $(PACKAGE) $(BENCHMARKS)
	$(WITH_PACKAGE) $(PYTHON) -B bench/run.py --build $(BUILD) $(BENCH_FLAGS)

# The text that is made from the tables of options, the docstrings and the header.
generated: $(PROGRAM)
	$(PYTHON) -B scripts/generate.py $(PROGRAM)

C_FILES := $(ALL_SOURCES) $(wildcard kernels/*/*.c tests/*/*.c bench/*.c docs/examples/*.c)
FORMATTED := $(C_FILES) $(KERNEL_SOURCES) \
             $(wildcard src/*/*.h src/*/*/*.h include/*.h kernels/*/*.h kernels/*/*/*.h \
                        kernels/*/*.cuh tests/*/*.h bench/*.h)

format:
	clang-format -i $(FORMATTED)
	ruff format .

# One file a run: clang-tidy 14 misjudges va_list in all files after the first.
TIDY := $(addprefix tidy/,$(C_FILES))
.PHONY: $(TIDY)
$(TIDY): tidy/%:
	@clang-tidy --quiet $* -- $(GG_CPPFLAGS) $(CPPFLAGS) $(GG_CFLAGS) -fno-caret-diagnostics

lint: $(TIDY)
	clang-format --dry-run --Werror $(FORMATTED)
	ruff check .
	ruff format --check .
	mypy
	shellcheck -x .ci/run $(wildcard scripts/*.sh scripts/*/*.sh tests/*/*.sh configs/*.sh)
	mandoc -T lint -W warning $(wildcard man/*)
