# Each tests/fuzz/fuzz_NAME.c is linked twice: with libFuzzer for `make fuzz`, and with replay.c
# for `make test`. FUZZ='html url' narrows the targets, and FUZZ_SECONDS sets the time for each.
# FUZZ_SEED makes a run repeatable.

FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_PROGRAMS := $(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/fuzz_%)
FUZZ ?= $(FUZZ_NAMES)
FUZZ_BUILD := build/fuzz

$(FUZZ_PROGRAMS): private LINK += -Wl,--wrap=process_spawn,--wrap=parser_call,--wrap=secrets_add
$(FUZZ_PROGRAMS): $(HANDLERS) \
	$(patsubst %,$(BUILD)/obj/tests/fuzz/%.o,support stand_ins $(if $(LIBFUZZER),,replay))

$(BUILD)/tests/fuzz/fuzz_mail: private LINK += -Wl,--no-as-needed $(shell pkg-config --libs gmime-3.0)
$(BUILD)/tests/fuzz/fuzz_mail: $(patsubst %,$(BUILD)/obj/workers/mime/%.o,mail mime)

$(BUILD)/tests/fuzz/fuzz_devtools: private LINK += -Wl,--wrap=tab_open,--wrap=tab_free,--wrap=monotonic_ms
$(BUILD)/tests/fuzz/fuzz_devtools: $(patsubst %,$(BUILD)/obj/workers/browser/%.o,\
	capturing devtools driver exploring loop memory scripts settling tab traffic)

$(BUILD)/tests/fuzz/fuzz_window: private LINK += -Wl,--wrap=devtools_send
$(BUILD)/tests/fuzz/fuzz_window: $(patsubst %,$(BUILD)/obj/workers/browser/%.o,\
	devtools loop scripts window_driver window_tab)

$(BUILD)/tests/fuzz/fuzz_bridge: private LINK += -Wl,--wrap=accept4
$(BUILD)/tests/fuzz/fuzz_bridge: $(patsubst %,$(BUILD)/obj/workers/bridge/%.o,callers native requests)

# Every record that ipc/ defines.
$(BUILD)/obj/tests/fuzz/fuzz_frames.o: $(BUILD)/records.def
$(BUILD)/records.def: $(wildcard ipc/*.c)
	@mkdir -p $(@D)
	@sed -nE 's/^(DEFINE_RECORD\((\w+)|const struct record_type (\w+)_type).*/RECORD(\2\3)/p' $^ > $@

test: $(FUZZ_PROGRAMS)

.PHONY: fuzz fuzzers

# Unlike gcc, clang 14 does not define __SANITIZE_ADDRESS__.
fuzzers:
	@$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=1 LIBFUZZER=1 WERROR= \
		CPPFLAGS=-D__SANITIZE_ADDRESS__ CFLAGS='-O2 -g -fsanitize=fuzzer-no-link' \
		LDFLAGS=-fsanitize=fuzzer $(FUZZ:%=$(FUZZ_BUILD)/tests/fuzz/fuzz_%)

fuzz: fuzzers
	@FUZZ_SECONDS='$(FUZZ_SECONDS)' tests/isolated tests/fuzz/run.sh $(FUZZ_BUILD) $(FUZZ)
