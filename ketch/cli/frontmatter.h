/* YAML frontmatter. A string reads back as that string, and is quoted only if it must be. */
#pragma once

#include "base/buf.h"
#include "base/json.h"

#define FRONTMATTER_RULE "---\n"

void frontmatter_add(struct buf *out, const char *key, const char *value); /* NULL is "" */
void frontmatter_add_optional(struct buf *out, const char *key,
			      const char *value); /* unless empty */
void frontmatter_add_number(struct buf *out, const char *key, int64_t value);

/* Each member of an object. What is no string is written as JSON, which is YAML too. */
void frontmatter_add_members(struct buf *out, json_object *object);
