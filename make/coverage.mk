# Line coverage of the tests. Counters lie in files that each program maps before its sandbox
# closes, so the sandbox stays on, and a worker that is killed loses none.

COVERAGE := $(abspath build/coverage)
COVERED = $(patsubst $(BUILD)/%,-object=$(COVERAGE)/%,$(FRONT) $(WORKERS) $(UNIT_TESTS))
PROFILING := -fprofile-instr-generate=$(COVERAGE)/counts/%m%c.profraw -fcoverage-mapping \
	-fprofile-update=atomic -mllvm -runtime-counter-relocation -Wno-unused-command-line-argument
LLVM_COV_FLAGS := -instr-profile=$(COVERAGE)/counts.profdata -ignore-filename-regex=tests/

.PHONY: coverage

# The umask lets in the tests that run as another user.
coverage:
	@rm -rf $(COVERAGE)/counts
	@mkdir -p -m 777 $(COVERAGE)/counts
	@umask 0; $(MAKE) test BUILD=$(COVERAGE) CC=clang CXX=clang++ WERROR= CFLAGS='-O1 $(PROFILING)'
	@llvm-profdata merge -o $(COVERAGE)/counts.profdata $(COVERAGE)/counts
	@llvm-cov show $(LLVM_COV_FLAGS) -output-dir=$(COVERAGE)/report $(COVERED)
	@llvm-cov export -summary-only -format=lcov $(LLVM_COV_FLAGS) $(COVERED) | awk -F: \
		'/^LF/ { all += $$2 } /^LH/ { hit += $$2 } END { printf "%d of %d lines, %.1f%%; " \
		"see build/coverage/report\n", hit, all, 100 * hit / all; exit hit < 0.85 * all }'
