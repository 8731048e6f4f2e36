#include "extract/pdf/page/rules.h"

#define SAME_LINE 1.2
#define SHORTEST 4.0
#define RULES_MAX 2000

static int compare_places(const void *a, const void *b)
{
	const struct pdf_rule *first = a, *second = b;

	return (first->at > second->at) - (first->at < second->at);
}

static int compare_starts(const void *a, const void *b)
{
	const struct pdf_rule *first = a, *second = b;

	return (first->from > second->from) - (first->from < second->from);
}

void pdf_rules_sort(struct pdf_rules *rules)
{
	sort_array(rules->items, rules->count, sizeof(*rules->items), compare_places);
}

void pdf_rules_merge(struct pdf_rules *rules)
{
	struct pdf_rule *items = rules->items;
	size_t kept = 0;

	pdf_rules_sort(rules);
	for (size_t at = 0, end = 0; at < rules->count;) {
		while (end < rules->count && items[end].at - items[at].at <= SAME_LINE)
			end++;
		sort_array(items + at, end - at, sizeof(*items), compare_starts);
		while (at < end) {
			struct pdf_rule whole = items[at++];

			for (; at < end && items[at].from <= whole.to + PDF_RULE_SLACK / 1.5; at++)
				whole.to = MAX(whole.to, items[at].to);
			if (whole.to - whole.from >= SHORTEST)
				items[kept++] = whole;
		}
	}
	rules->count = kept <= RULES_MAX ? kept : 0;
	pdf_rules_sort(rules);
}

size_t pdf_rules_from(const struct pdf_rules *rules, double at)
{
	size_t low = 0, high = rules->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (rules->items[middle].at < at)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct pdf_rule *pdf_rule_between(const struct pdf_rules *rules, double low, double high,
					double across)
{
	for (size_t i = pdf_rules_from(rules, low); i < rules->count && rules->items[i].at <= high;
	     i++)
		if (rules->items[i].from <= across && rules->items[i].to >= across)
			return &rules->items[i];
	return NULL;
}
