/* What a fuzz target defines, and what the targets share. A broken invariant is an assert. */
#pragma once

#include "base/alloc.h"
#include "base/document.h"
#include "base/utf8.h"
#include "ipc/frame.h"

/* Each fuzz_NAME.c defines this. No NUL follows the input. */
void fuzz(struct span input);

/* libFuzzer's entry points, which replay.c calls too. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes a line, made valid UTF-8 as a message's decoder would demand. */
char *take_line(struct span *input);

/* Returns a descriptor, at its start, of a file in memory that holds the bytes. */
int file_of(struct span bytes);

/* Asserts that the receiver of a message would accept it. */
void check_message(const struct record_type *type, const void *record);

/* Asserts that a value prints as valid UTF-8 and parses again. */
void check_json(json_object *value);

/* Answers a request as ketch-extract does, and asserts that the front would accept the answer. */
bool ask_extract(const struct record_type *type, const void *request, void *reply,
		 struct error *err);

/* Asserts what base/document.h promises. */
void check_document(const struct document *doc);

/* Reads a document in a format that extract/documents reads, and checks it. */
void check_reading(struct span body, const char *format);

/* Converts a document, and checks it. */
void check_conversion(struct span body, const char *content_type, const char *selector);
