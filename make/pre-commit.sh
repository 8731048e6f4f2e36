#!/bin/sh
# The quick checks, as an optional hook: ln -s ../../make/pre-commit.sh .git/hooks/pre-commit
set -eu

staged() {
	git diff --cached --name-only --diff-filter=d -z -- "$@"
}

staged '*.c' '*.h' '*.cpp' | xargs -0r clang-format --dry-run --Werror
staged '*.py' | xargs -0r flake8
make/layers.sh
