# The model behind content selection. DATA lists folders of labelled pages: see corpus.py.
# `make model` regenerates its table; `make cross-validate` measures ketch on unseen domains.

MODEL_TABLE := extract/content/model_table.c
DESCRIBE := $(BUILD)/tools/model/describe
FOLDS := $(addprefix $(BUILD)/folds/,0 1 2 3)
MODEL_DATA = $(or $(DATA),$(error set DATA to the folders of labelled pages))
TRAIN = $(PYTHON) -B tools/model/train.py $(DESCRIBE) $(MODEL_DATA) --tables

.PHONY: model cross-validate

model: $(DESCRIBE)
	$(TRAIN) $(MODEL_TABLE)

cross-validate: $(FOLDS:%=%/bin/ketch)
	$(PYTHON) -B tools/model/score.py $(MODEL_DATA) --programs $^

$(DESCRIBE): $(BUILD)/obj/tools/model/describe.o $(BUILD)/lib/libuntrained.a $(call archives,base)
	$(call link,$(EXTRACT_PACKAGES))

# The table does not compile while it lags behind the features, and describe does not need it.
$(BUILD)/lib/libuntrained.a: $(filter-out %/model_table.o,$(call objects,extract))
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) rcs $@ $^

$(FOLDS:%=%/table.c) &: $(DESCRIBE) FORCE
	@mkdir -p $(FOLDS)
	$(TRAIN) $(FOLDS:%=%/table.c)

$(BUILD)/folds/%/libexec/ketch/ketch-extract: $(call objects,workers/extract) \
		$(BUILD)/obj/$(BUILD)/folds/%/table.o $(call archives,workers untrained sandbox ipc base)
	$(call link,$(extract_PACKAGES))

$(BUILD)/folds/%/bin/ketch: $(FRONT) $(BUILD)/folds/%/libexec/ketch/ketch-extract
	@install -D $< $@
