# Everything is written under $(BUILD). Targets: all, deps, run, test, lint, format, bench,
# man, pictures, install, uninstall, dist, deb, check-install, clean.
# WERROR=1 makes warnings errors; SANITIZE=1 builds with ASan and UBSan.

VERSION := 1.1.0
PREFIX ?= /usr/local
# The folder of the system policy. It ignores PREFIX, so that every install on a host obeys one file.
POLICY_FOLDER ?= /etc/ketch
BUILD ?= build$(if $(SANITIZE),/sanitize)
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

ifneq ($(filter deps,$(MAKECMDGOALS)),)

# The other goals wait for a second make, which can see the libraries that this one installs.
LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: deps $(LATER_GOALS)
deps:
	@packaging/install-deps.sh $(LATER_GOALS) $(if $(filter coverage,$(LATER_GOALS)),test) >&2
	$(if $(LATER_GOALS),@$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS)) $(LATER_GOALS))
$(LATER_GOALS): deps
	@:

else

include make/build.mk
include make/check.mk
-include $(filter-out make/build.mk make/check.mk,$(wildcard make/*.mk))

.PHONY: run clean

# The build talks on stderr, so that stdout is ketch's alone.
run:
	@$(MAKE) --silent all >&2
	@$(FRONT) $(ARGS)

clean:
	rm -rf $(BUILD)

endif
