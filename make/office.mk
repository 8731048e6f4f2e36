# Reads the files that pandoc and LibreOffice write, which takes too long for `make test`.

.PHONY: test-office

test-office: all
	@KETCH_BUILD='$(abspath $(BUILD))' KETCH_SANITIZE='$(SANITIZE)' \
		tests/isolated $(PYTHON) -B -m pytest -q -n $(JOBS) tests/e2e/real_office.py $(TESTS)
