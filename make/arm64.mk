# Checks the sandbox against arm64's headers. tests/unit/test_policies.c compiles its filters.

.PHONY: lint-arm64
lint: lint-arm64
lint-arm64:
	@clang --target=aarch64-linux-gnu -fsyntax-only -std=gnu11 -D_GNU_SOURCE -iquote . \
		-isystem /usr/aarch64-linux-gnu/include $(WARNINGS) -Werror $(wildcard sandbox/*.c)
