# The package for pi, run by the real pi with a scripted model.

.PHONY: test-pi

test-pi: all
	@KETCH_BUILD='$(abspath $(BUILD))' KETCH_SANITIZE='$(SANITIZE)' \
		tests/isolated $(PYTHON) -B -m pytest -q -n $(JOBS) tests/pi $(TESTS)
