#include "workers/pdf/reader.h"

#include <cmath>
#include <ctime>
#include <memory>
#include <new>

#include <poppler-document.h>
#include <poppler-page.h>

/* Weak, so that they come with poppler if it was built with fontconfig. */
extern "C" __attribute__((weak)) void *FcConfigCreate();
extern "C" __attribute__((weak)) int FcConfigSetCurrent(void *config);

struct reader {
	std::unique_ptr<poppler::document> document;
	std::string info;
};

static std::string utf8_of(const poppler::ustring &text)
{
	poppler::byte_array bytes = text.to_utf8();

	return { bytes.begin(), bytes.end() };
}

void reader_init(void (*out_of_memory)(void))
{
	std::set_new_handler(out_of_memory);
	poppler::set_debug_error_function([](const std::string &, void *) {}, nullptr);
	tzset();
	/* Offers no fonts, or a form's text would start a search of the disk and a font cache. */
	if (FcConfigCreate)
		FcConfigSetCurrent(FcConfigCreate());
	/* This loads libc's UTF-16 module. Without it, poppler loses all text and says nothing. */
	utf8_of(poppler::ustring::from_utf8("text"));
}

struct reader *reader_open(const char *bytes, size_t len)
{
	poppler::document *document =
		poppler::document::load_from_raw_data(bytes, static_cast<int>(len));

	return document ? new reader{ std::unique_ptr<poppler::document>(document), "" } : nullptr;
}

void reader_close(struct reader *reader)
{
	delete reader;
}

bool reader_is_locked(const struct reader *reader)
{
	return reader->document->is_locked();
}

int reader_page_count(const struct reader *reader)
{
	return reader->document->pages();
}

const char *reader_info(struct reader *reader, const char *key)
{
	reader->info = utf8_of(reader->document->info_key(key));
	return reader->info.c_str();
}

static double character_width(const poppler::text_box &box, size_t index)
{
	return box.rotation() % 2 ? box.char_bbox(index).height() : box.char_bbox(index).width();
}

bool reader_read_page(struct reader *reader, int page,
		      void (*take)(void *arg, const struct reader_word *word), void *arg)
{
	std::unique_ptr<poppler::page> content(reader->document->create_page(page - 1));

	if (!content)
		return false;
	/* Asking for fonts too would start fontconfig, and take four times as long. */
	for (const poppler::text_box &box : content->text_list()) {
		std::string text = utf8_of(box.text());
		poppler::rectf place = box.bbox();
		struct reader_word word = {
			text.data(),	text.size(),	       HUGE_VAL,      0,
			place.left(),	place.top(),	       place.right(), place.bottom(),
			box.rotation(), box.has_space_after(),
		};

		for (size_t i = 0, count = box.text().size(); i < count; i++) {
			word.narrowest =
				std::fmin(word.narrowest, std::fabs(character_width(box, i)));
			word.widest = std::fmax(word.widest, std::fabs(character_width(box, i)));
		}
		take(arg, &word);
	}
	return true;
}
