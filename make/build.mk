# The front, the workers, and one static library for each shared folder.

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes -Wmissing-prototypes \
	-Wwrite-strings -Wundef -Wno-missing-field-initializers -Wno-unused-parameter $(if $(WERROR),-Werror)
# Before version 16, clang wants a further flag for zeroed variables. gcc has them from version 12.
ZEROING_COMPLAINT := $(shell $(CC) -ftrivial-auto-var-init=zero -E -x c - < /dev/null 2>&1 | grep -e -trivial -e -ftrivial)
ZEROED_VARIABLES := $(if $(findstring unrecognized,$(ZEROING_COMPLAINT)),,-ftrivial-auto-var-init=zero) \
	$(if $(findstring -enable-trivial,$(ZEROING_COMPLAINT)),-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang)
HARDENING := -fPIE -fstack-protector-strong -fstack-clash-protection $(ZEROED_VARIABLES) \
	-fno-strict-overflow -fno-delete-null-pointer-checks -D_GLIBCXX_ASSERTIONS \
	$(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),-fcf-protection,-mbranch-protection=standard)
ifdef SANITIZE
HARDENING += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
else
HARDENING += -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3
endif

# What each part may link. --as-needed drops whatever a program does not call.
BASE_PACKAGES := json-c liburiparser libidn2 libpcre2-8
FRONT_PACKAGES := libmd libpsl
EXTRACT_PACKAGES := icu-i18n icu-uc libarchive libcmark-gfm libxml-2.0 zlib
fetch_PACKAGES := libseccomp libcurl libssl libcrypto zlib libbrotlidec libzstd
extract_PACKAGES := libseccomp $(EXTRACT_PACKAGES)
xml_PACKAGES := $(extract_PACKAGES)
pdf_PACKAGES := libseccomp icu-i18n icu-uc poppler
browser_PACKAGES := libseccomp
unzip_PACKAGES := libseccomp libarchive
converter_PACKAGES := libseccomp
store_PACKAGES := libseccomp sqlite3
# Any other worker links what ketch-extract does, unless it has a list of its own.
-include $(wildcard workers/*/packages.mk)
WORKER_NAMES := $(patsubst workers/%/main.c,%,$(wildcard workers/*/main.c))
ALL_PACKAGES := $(sort $(BASE_PACKAGES) $(FRONT_PACKAGES) $(EXTRACT_PACKAGES) libseccomp \
	$(foreach worker,$(WORKER_NAMES),$($(worker)_PACKAGES)))

INCLUDES := -iquote . -iquote $(BUILD) $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --silence-errors --cflags $(ALL_PACKAGES)))
SOURCE_FLAGS := -std=gnu11 -D_GNU_SOURCE -DKETCH_VERSION='"$(VERSION)"' -DPOLICY_FOLDER='"$(POLICY_FOLDER)"' \
	$(INCLUDES) $(WARNINGS)
COMPILE := $(CC) $(SOURCE_FLAGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS)
LINK := $(CC) $(HARDENING) $(CFLAGS) -pie -Wl,-z,relro,-z,now,-z,noexecstack,--as-needed $(LDFLAGS)

sources = $(sort $(shell find $(1) -name '*.c' -o -name '*.cpp'))
objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(call sources,$(1))))
archives = $(1:%=$(BUILD)/lib/lib%.a)

# $(call link,PACKAGES) links a rule's objects and archives into its target. The group is for static
# libraries, which pkg-config does not always give in a working order.
define link
@mkdir -p $(@D)
@echo '  LINK  $@'
@$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) \
	-Wl,--start-group $(shell $(PKG_CONFIG) --libs $(1) $(BASE_PACKAGES)) -lm -lresolv -lstdc++ $(LDLIBS) -Wl,--end-group
endef

FRONT := $(BUILD)/bin/ketch
WORKERS := $(WORKER_NAMES:%=$(BUILD)/libexec/ketch/ketch-%)

.PHONY: all FORCE
all: $(FRONT) $(WORKERS)

.SECONDEXPANSION:

$(FRONT): $(call archives,ketch ipc base)
	$(call link,$(FRONT_PACKAGES))

$(BUILD)/libexec/ketch/ketch-%: $$(call objects,workers/$$*) $(call archives,workers extract sandbox ipc base)
	$(call link,$(or $($*_PACKAGES),$(extract_PACKAGES)))

HANDLERS := $(filter-out %/main.o %/no_xml.o,$(call objects,workers/extract))
$(BUILD)/libexec/ketch/ketch-xml: $(HANDLERS)

# What workers share lies directly in workers/.
$(BUILD)/lib/libworkers.a: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard workers/*.c))
$(call archives,ketch extract sandbox ipc base): $(BUILD)/lib/lib%.a: $$(call objects,$$*)
$(call archives,ketch workers extract sandbox ipc base):
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo '  CC    $<'
	@$(COMPILE) -MMD -MP -c -o $@ $<

# The one C++ file is the binding to poppler.
CXX_FLAGS := -std=gnu++20 $(INCLUDES) -Wall -Wextra $(if $(WERROR),-Werror) \
	$(shell $(PKG_CONFIG) --atleast-version=22 poppler || echo -DPOPPLER_BEFORE_22)
$(BUILD)/obj/%.o: %.cpp $(BUILD)/flags
	@mkdir -p $(@D)
	@echo '  CXX   $<'
	@$(CXX) $(CXX_FLAGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Rewritten only when the flags change, which then rebuilds everything.
$(BUILD)/flags: FORCE
	@$(PKG_CONFIG) --exists --print-errors $(ALL_PACKAGES) || \
		{ echo 'Libraries are missing: run "make deps" first.' >&2; exit 1; }
	@mkdir -p $(@D)
	@echo $(COMPILE) $(LINK) | cmp -s - $@ || echo $(COMPILE) $(LINK) > $@

$(BUILD)/obj/ketch/supervisor/process.o: $(BUILD)/system_calls.def
$(BUILD)/system_calls.def: $(BUILD)/flags
	@$(CC) -E -dM -include sys/syscall.h -x c /dev/null | \
		sed -n 's/^#define SYS_\([a-z0-9_]*\) .*/CALL(\1)/p' | sort > $@

$(BUILD)/obj/ketch/cli/skill.o: packaging/skill/SKILL.md
$(BUILD)/obj/ketch/cli/completion.o: $(wildcard packaging/completions/*)
$(BUILD)/obj/ketch/cli/version.o: $(BUILD)/build_info.h
$(BUILD)/build_info.h: FORCE
	@mkdir -p $(@D)
	@info=$$(PKG_CONFIG='$(PKG_CONFIG)' make/build-info.sh $(ALL_PACKAGES)) && \
		{ echo "$$info" | cmp -s - $@ || echo "$$info" > $@; }

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
