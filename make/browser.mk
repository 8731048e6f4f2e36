# The browser's driver has its scripts compiled in.

$(BUILD)/obj/workers/browser/scripts.o: $(wildcard workers/browser/*.js)
