# Line coverage of the tests. Counters lie in files that each program maps before its sandbox
# closes, so the sandbox stays on, and a worker that is killed loses none.

COVERAGE := $(abspath build/coverage)
PROFILING := -fprofile-instr-generate=$(COVERAGE)/counts/%m%c.profraw -fcoverage-mapping \
	-fprofile-update=atomic -mllvm -runtime-counter-relocation -Wno-unused-command-line-argument
MAKE_COVERED = $(MAKE) BUILD=$(COVERAGE) CC=clang CXX=clang++ WERROR= CFLAGS='-O1 $(PROFILING)'
COVERED = $(patsubst $(BUILD)/%,$(COVERAGE)/%,$(FRONT) $(WORKERS))
LLVM_COV_FLAGS = -instr-profile=$(COVERAGE)/counts.profdata $(COVERED:%=-object=%)

.PHONY: coverage

# Each program first runs once to make its file, since some tests run as another user.
coverage:
	+@$(MAKE_COVERED) all
	@rm -rf $(COVERAGE)/counts
	@for program in $(COVERED); do $$program --help </dev/null >/dev/null 2>&1 || :; done
	@chmod -R a+rwX $(COVERAGE)/counts
	+@$(MAKE_COVERED) test
	@llvm-profdata merge -o $(COVERAGE)/counts.profdata $(COVERAGE)/counts
	@llvm-cov show $(LLVM_COV_FLAGS) -output-dir=$(COVERAGE)/report
	@llvm-cov export -summary-only -format=lcov $(LLVM_COV_FLAGS) | awk -F: \
		'/^LF/ { all += $$2 } /^LH/ { hit += $$2 } END { printf "%d of %d lines, %.1f%%; " \
		"see build/coverage/report\n", hit, all, 100 * hit / all; exit hit < 0.85 * all }'
