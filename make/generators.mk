# Sites that real tools build from one source. They stay in build/generators for the next run.

.PHONY: test-generators

test-generators: all
	@KETCH_BUILD='$(abspath $(BUILD))' KETCH_SANITIZE='$(SANITIZE)' \
		tests/isolated $(PYTHON) -B -m pytest -q -n $(JOBS) tests/generators $(TESTS)
