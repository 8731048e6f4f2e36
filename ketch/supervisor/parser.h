/* Hands one request to a fresh parser process, which is gone when the call returns. */
#pragma once

#include "ketch/supervisor/service.h"
#include "ketch/supervisor/slots.h"

struct parser {
	struct service template;
	int cpu_seconds;
	struct slots slots;
};

extern const struct record_type *const template_replies[];

#define PARSER(program, cpu_seconds)                                                               \
	{                                                                                          \
		{ (program), template_replies, .takes_cancel = true, .is_template = true },        \
			(cpu_seconds)                                                              \
	}

/*
 * Both take the same requests, but only xml_parser has libxml2. What extract_parser finds
 * to need that goes on to xml_parser, so a caller that expects XML only saves a step by naming it.
 */
extern struct parser extract_parser, xml_parser;

/*
 * The request's timeout and pipes are not used, and its reply_max_bytes follows from its size
 * unless it is set. TROUBLE_LOCAL has been retried already. The caller releases the reply.
 */
MUST_CHECK bool parser_call(struct parser *parser, const struct request *request, void *reply,
			    struct error *err);
