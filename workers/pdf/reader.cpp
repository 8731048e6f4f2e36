/*
 * poppler's core changes with each release. So this file keeps to its oldest parts, and reads
 * links, bookmarks and tags from the file's own dictionaries.
 */
#include "workers/pdf/reader.h"

#include <cmath>
#include <ctime>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include <Annot.h>
#include <ErrorCodes.h>
#include <GfxFont.h>
#include <GlobalParams.h>
#include <OutputDev.h>
#include <PDFDoc.h>
#include <SplashOutputDev.h>
#include <UTF.h>
#include <splash/SplashBitmap.h>

#include "sandbox/poppler_data.h"

/* Weak, so that they come with poppler if it was built with fontconfig. */
extern "C" __attribute__((weak)) void *FcConfigCreate();
extern "C" __attribute__((weak)) int FcConfigSetCurrent(void *config);

namespace
{

/* Of the file's trees, which may have loops. */
constexpr int DEPTH_MAX = 32;

using Text = std::vector<Unicode>;

template <class String>
auto decode(const String &bytes, int) -> decltype(TextStringToUCS4(bytes.toStr()))
{
	return TextStringToUCS4(bytes.toStr());
}

/* Passes for either of the strings that poppler has asked for over the years. */
template <class String> struct EitherString {
	const String &bytes;

	operator const String *() const
	{
		return &bytes;
	}
	operator const std::string &() const
	{
		return bytes.toStr();
	}
};

/* Before poppler 24. */
template <class String> Text decode(const String &bytes, long)
{
	Unicode *array = nullptr;
	int length = TextStringToUCS4(EitherString<String>{ bytes }, &array);
	Text text(array, array + length);

	free(array);
	return text;
}

Text text_of(const Object &string)
{
	return string.isString() ? decode(*string.getString(), 0) : Text();
}

Object entry(const Object &dict, const char *key)
{
	return dict.isDict() ? dict.dictLookup(key) : Object(objNull);
}

Object item(const Object &array, int index)
{
	return array.isArray() && index >= 0 && index < array.arrayGetLength()
		       ? array.arrayGet(index)
		       : Object(objNull);
}

int integer(const Object &number, int otherwise)
{
	return number.isInt() ? number.getInt() : otherwise;
}

/* What a tagged file says of the marked parts of its pages. */
class Tags
{
      public:
	explicit Tags(PDFDoc *document)
	    : xref(document->getXRef()), root(entry(xref->getCatalog(), "StructTreeRoot")),
	      roles(entry(root, "RoleMap"))
	{
		std::set<int> seen;

		index(entry(root, "ParentTree"), seen, 0);
	}

	void turn_to(const Object &page)
	{
		auto found = parents.find(integer(entry(page, "StructParents"), -1));

		elements = found == parents.end() ? Object(objNull) : found->second.fetch(xref);
	}

	pdf_tag of_part(int id)
	{
		return elements.isArray() && id >= 0 && id < elements.arrayGetLength()
			       ? of_element(elements.arrayGetNF(id), 0)
			       : pdf_tag{};
	}

      private:
	void index(const Object &node, std::set<int> &seen, int depth)
	{
		Object pairs = entry(node, "Nums"), kids = entry(node, "Kids");

		for (int i = 0; pairs.isArray() && i + 1 < pairs.arrayGetLength(); i += 2)
			parents[integer(item(pairs, i), -2)] = pairs.arrayGetNF(i + 1).copy();
		for (int i = 0; kids.isArray() && i < kids.arrayGetLength(); i++)
			if (depth < DEPTH_MAX && kids.arrayGetNF(i).isRef() &&
			    seen.insert(kids.arrayGetNF(i).getRefNum()).second)
				index(item(kids, i), seen, depth + 1);
	}

	pdf_tag of_element(const Object &reference, int depth)
	{
		if (!reference.isRef() || depth == DEPTH_MAX)
			return {};

		int id = reference.getRefNum();

		if (auto found = known.find(id); found != known.end())
			return found->second;

		Object element = reference.fetch(xref), type = entry(element, "S");

		if (!type.isName())
			return known[id] = {};

		Object mapped = entry(roles, type.getName());
		std::string role = (mapped.isName() ? mapped : type).getName();
		pdf_tag tag = of_element(element.dictLookupNF("P"), depth + 1);

		if (role.size() == 2 && role[0] == 'H' && role[1] >= '1' && role[1] <= '6')
			tag.heading = static_cast<uint8_t>(role[1] - '0');
		else if (role == "Table")
			tag = { id, 0, 0, 0, false, false };
		else if (role == "TR")
			tag.row = id;
		else if (role == "TD" || role == "TH")
			tag.cell = id;
		return known[id] = tag;
	}

	XRef *xref;
	Object root, roles, elements{ objNull };
	std::map<int, Object> parents;
	std::map<int, pdf_tag> known;
};

/* Passes what poppler draws on to a canvas. */
class Device : public OutputDev
{
      public:
	explicit Device(PDFDoc *document) : tags(document)
	{
	}

	Tags tags;
	pdf_canvas *canvas = nullptr;

	bool upsideDown() override
	{
		return true;
	}
	bool useDrawChar() override
	{
		return true;
	}
	bool interpretType3Chars() override
	{
		return false;
	}

	void startPage(int, GfxState *, XRef *) override
	{
		marks.assign(1, {});
		shaped.assign(1, false);
		groups = 0;
		is_replacing = false;
		last_font = nullptr;
	}

	void saveState(GfxState *) override
	{
		shaped.push_back(shaped.back());
	}
	void restoreState(GfxState *) override
	{
		shaped.resize(std::max<size_t>(shaped.size() - 1, 1));
	}
	void eoClip(GfxState *state) override
	{
		clip(state);
	}
	void clipToStrokePath(GfxState *) override
	{
		shaped.back() = true;
	}
	void setSoftMask(GfxState *, const double *, bool, Function *, GfxColor *) override
	{
		shaped.back() = true;
	}
	void beginTransparencyGroup(GfxState *, const double *, GfxColorSpace *, bool, bool,
				    bool) override
	{
		groups++;
	}
	void endTransparencyGroup(GfxState *) override
	{
		groups--;
	}

	void clip(GfxState *state) override
	{
		const GfxPath *path = state->getPath();

		if (path->getNumSubpaths() != 1 || trace(state, 0) ||
		    !pdf_is_rectangle(points.data(), points.size()))
			shaped.back() = true;
	}

	void beginMarkedContent(const char *name, Dict *properties) override
	{
		int id = properties ? integer(properties->lookup("MCID"), -1) : -1;
		pdf_tag tag = id < 0 ? marks.back() : tags.of_part(id);

		if (strcmp(name, "Artifact") == 0) {
			tag.is_artifact = true;
			tag.is_watermark =
				properties && properties->lookup("Subtype").isName("Watermark");
		}
		marks.push_back(tag);
	}

	void endMarkedContent(GfxState *) override
	{
		marks.resize(std::max<size_t>(marks.size() - 1, 1));
	}

	/* A file may say what a run of glyphs stands for. They are then drawn as one. */
	void beginActualText(GfxState *, const GooString *text) override
	{
		replacement = decode(*text, 0);
		is_replacing = true;
		replaced.font = nullptr;
	}

	void endActualText(GfxState *) override
	{
		replaced.text = replacement.data();
		replaced.length = replacement.size();
		if (std::exchange(is_replacing, false) && replaced.font && replaced.length)
			pdf_draw_glyph(canvas, &replaced);
	}

	void updateFont(GfxState *) override
	{
		last_font = nullptr;
	}

	void beginString(GfxState *state, const GooString *) override
	{
		GfxFont *font = std::to_address(state->getFont());
		int mode = state->getRender() & 3;
		pdf_point up;

		if (font != last_font)
			face = face_of(last_font = font);
		pen.font = face.font;
		pen.direction = font->getWMode() ? delta(state, 0, -1)
						 : delta(state, state->getHorizScaling(), 0);
		if (state->getFontSize() < 0)
			pen.direction = { -pen.direction.x, -pen.direction.y };
		up = font->getWMode() ? delta(state, 1, 0) : delta(state, 0, 1);
		/* Across the line, which leaves out a slant. */
		pen.size = std::fabs((up.x * pen.direction.y - up.y * pen.direction.x) *
				     state->getFontSize()) *
			   face.scale / std::hypot(pen.direction.x, pen.direction.y);
		pen.paint = paint_of(state, mode != 1);
		if (mode == 2 && paint_of(state, false).color != pen.paint.color)
			pen.paint.color = PDF_ANY_COLOR;
		pen.tag = marks.back();
		/* Text that clips is painted by what follows. */
		pen.is_painted = state->getRender() != 3;
		pen.is_outlined = mode == 2;
		if (state->getRender() == 7)
			pen.paint.color = PDF_ANY_COLOR;
	}

	void drawChar(GfxState *state, double x, double y, double dx, double dy, double, double,
		      CharCode code, int bytes, const Unicode *text, int length) override
	{
		double spacing = state->getCharSpace() +
				 (code == ' ' && bytes == 1 ? state->getWordSpace() : 0);
		pdf_point gap = last_font && last_font->getWMode()
					? delta(state, 0, spacing)
					: delta(state, spacing * state->getHorizScaling(), 0);

		state->transform(x, y, &pen.origin.x, &pen.origin.y);
		state->transformDelta(dx, dy, &dx, &dy);
		pen.advance = { dx - gap.x, dy - gap.y };
		pen.text = text;
		pen.length = text ? static_cast<size_t>(length) : 0;
		if (!is_replacing)
			pdf_draw_glyph(canvas, &pen);
		else if (!replaced.font)
			replaced = pen;
		else
			replaced.advance = { pen.origin.x + pen.advance.x - replaced.origin.x,
					     pen.origin.y + pen.advance.y - replaced.origin.y };
	}

	void stroke(GfxState *state) override
	{
		draw_path(state, false);
	}
	void fill(GfxState *state) override
	{
		draw_path(state, true);
	}
	void eoFill(GfxState *state) override
	{
		draw_path(state, true);
	}

	/* Unless these are claimed, poppler draws each as thousands of small fills. */
	bool useTilingPatternFill() override
	{
		return true;
	}
	bool useShadedFills(int) override
	{
		return true;
	}
#ifndef POPPLER_BEFORE_22
	bool tilingPatternFill(GfxState *state, Gfx *, Catalog *, GfxTilingPattern *,
			       const double *, int, int, int, int, double, double) override
	{
		return shade(state);
	}
#endif
	bool functionShadedFill(GfxState *state, GfxFunctionShading *) override
	{
		return shade(state);
	}
	bool axialShadedFill(GfxState *state, GfxAxialShading *, double, double) override
	{
		return shade(state);
	}
	bool radialShadedFill(GfxState *state, GfxRadialShading *, double, double) override
	{
		return shade(state);
	}
	bool gouraudTriangleShadedFill(GfxState *state, GfxGouraudTriangleShading *) override
	{
		return shade(state);
	}
	bool patchMeshShadedFill(GfxState *state, GfxPatchMeshShading *) override
	{
		return shade(state);
	}

	/* The base class passes over an inline image's data. Its masked kinds come here too. */
	void drawImage(GfxState *state, Object *ref, Stream *data, int width, int height,
		       GfxImageColorMap *colors, bool interpolate, const int *mask,
		       bool is_inline) override
	{
		draw_picture(state);
		OutputDev::drawImage(state, ref, data, width, height, colors, interpolate, mask,
				     is_inline);
	}

	void drawImageMask(GfxState *state, Object *ref, Stream *data, int width, int height,
			   bool invert, bool interpolate, bool is_inline) override
	{
		draw_picture(state);
		OutputDev::drawImageMask(state, ref, data, width, height, invert, interpolate,
					 is_inline);
	}

      private:
	struct Face {
		pdf_font *font;
		double scale;
	};

	static pdf_point delta(const GfxState *state, double x, double y)
	{
		state->textTransformDelta(x, y, &x, &y);
		state->transformDelta(x, y, &x, &y);
		return { x, y };
	}

	/* A Type 3 font has units of its own. Its letters are taken to be half an em wide. */
	static double scale_of(GfxFont *font)
	{
		double sum = 0, count = 0;

		for (int code = 0; font->getType() == fontType3 && code < 256; code++) {
			double width = static_cast<Gfx8BitFont *>(font)->getWidth(code);

			sum += std::fabs(width);
			count += width != 0;
		}
		return count > 0 && (sum < 0.25 * count || sum > 1.1 * count) ? 2 * sum / count : 1;
	}

	Face face_of(GfxFont *font)
	{
		Face &known = faces[{ font->getID()->num, font->getID()->gen }];

		if (!known.font)
			known = { pdf_canvas_font(
					  canvas, font->getName() ? font->getName()->c_str() : "",
					  font->isBold() || font->getWeight() >= GfxFont::W600,
					  font->isItalic()),
				  scale_of(font) };
		return known;
	}

	pdf_paint paint_of(GfxState *state, bool is_fill)
	{
		GfxColorSpace *space =
			is_fill ? state->getFillColorSpace() : state->getStrokeColorSpace();
		pdf_paint paint = { PDF_ANY_COLOR,
				    is_fill ? state->getFillOpacity() : state->getStrokeOpacity(),
				    {},
				    false };
		GfxRGB rgb;

		state->getClipBBox(&paint.clip.left, &paint.clip.top, &paint.clip.right,
				   &paint.clip.bottom);
		if (space->getMode() == csPattern || state->getBlendMode() != gfxBlendNormal)
			return paint;
		space->getRGB(is_fill ? state->getFillColor() : state->getStrokeColor(), &rgb);
		paint.color = colToByte(rgb.r) << 16 | colToByte(rgb.g) << 8 | colToByte(rgb.b);
		paint.is_solid = paint.opacity == 1 && !shaped.back() && !groups &&
				 !state->getFillOverprint();
		return paint;
	}

	/* Puts a part of the current path in `points`, and tells whether it is curved. */
	bool trace(GfxState *state, int index)
	{
		const GfxSubpath *part = const_cast<GfxPath *>(state->getPath())->getSubpath(index);
		bool is_curved = false;

		points.resize(part->getNumPoints());
		for (int i = 0; i < part->getNumPoints(); i++) {
			state->transform(part->getX(i), part->getY(i), &points[i].x, &points[i].y);
			is_curved |= part->getCurve(i);
		}
		return is_curved;
	}

	void draw_path(GfxState *state, bool is_filled)
	{
		pdf_path path = { nullptr,
				  0,
				  false,
				  is_filled,
				  state->getTransformedLineWidth(),
				  paint_of(state, is_filled) };
		int count = state->getPath()->getNumSubpaths();

		/* One part may be a hole in another. */
		path.paint.is_solid &= count == 1;
		for (int i = 0; i < count; i++) {
			path.is_curved = trace(state, i);
			path.points = points.data();
			path.count = points.size();
			pdf_draw_path(canvas, &path);
		}
	}

	bool shade(GfxState *state)
	{
		pdf_draw_picture(canvas, paint_of(state, true).clip);
		return true;
	}

	void draw_picture(GfxState *state)
	{
		pdf_box box;

		state->transform(0, 0, &box.left, &box.top);
		state->transform(1, 1, &box.right, &box.bottom);
		pdf_draw_picture(canvas, box);
	}

	std::map<std::pair<int, int>, Face> faces;
	GfxFont *last_font = nullptr;
	Face face = {};
	pdf_glyph pen = {}, replaced = {};
	Text replacement;
	bool is_replacing = false;
	std::vector<pdf_tag> marks;
	std::vector<bool> shaped; /* for each saved state: paint is cut to more than a rectangle */
	int groups = 0;
	std::vector<pdf_point> points;
};

Object inherited(const Object &field, const char *key, int depth = 0)
{
	Object value = entry(field, key);

	return value.isNull() && field.isDict() && depth < DEPTH_MAX
		       ? inherited(entry(field, "Parent"), key, depth + 1)
		       : std::move(value);
}

pdf_box box_of(Page *page, const Object &annotation)
{
	Object corners = entry(annotation, "Rect");
	double m[6], at[4];

	page->getDefaultCTM(m, 72, 72, 0, false, true);
	for (int i = 0; i < 4; i++)
		at[i] = item(corners, i).getNumWithDefaultValue(NAN);
	return { m[0] * at[0] + m[2] * at[1] + m[4], m[1] * at[0] + m[3] * at[1] + m[5],
		 m[0] * at[2] + m[2] * at[3] + m[4], m[1] * at[2] + m[3] * at[3] + m[5] };
}

/* Draws links and check boxes. Returns the annotations that poppler is then not to draw. */
std::set<int> draw_annotations(Page *page, pdf_canvas *canvas)
{
	constexpr int PUSH_BUTTON = 1 << 16, UNSEEN = Annot::flagHidden | Annot::flagNoView;
	Object all = page->getAnnotsObject();
	std::set<int> drawn;

	for (int i = 0; all.isArray() && i < all.arrayGetLength(); i++) {
		Object annotation = item(all, i), url = entry(entry(annotation, "A"), "URI");
		Object kind = entry(annotation, "Subtype");

		if (kind.isName("Link") && url.isString()) {
			const std::string &bytes = url.getString()->toStr();

			pdf_draw_link(canvas, box_of(page, annotation), bytes.data(), bytes.size());
		} else if (kind.isName("Widget") && inherited(annotation, "FT").isName("Btn") &&
			   !(integer(inherited(annotation, "Ff"), 0) & PUSH_BUTTON) &&
			   !(integer(entry(annotation, "F"), 0) & UNSEEN)) {
			Object state = entry(annotation, "AS");

			if (!state.isName())
				state = inherited(annotation, "V");
			pdf_draw_check_box(canvas, box_of(page, annotation),
					   state.isName() && !state.isName("Off"));
			if (all.arrayGetNF(i).isRef())
				drawn.insert(all.arrayGetNF(i).getRefNum());
		}
	}
	return drawn;
}

bool is_to_be_drawn(Annot *annotation, void *drawn)
{
	return annotation->getType() != Annot::typeLink &&
	       annotation->getType() != Annot::typeWatermark &&
	       !static_cast<std::set<int> *>(drawn)->count(annotation->getRef().num);
}

int page_of(PDFDoc *document, const Object &bookmark)
{
	Object place = entry(bookmark, "Dest");
	std::unique_ptr<LinkDest> found;

	if (place.isNull())
		place = entry(entry(bookmark, "A"), "D");
	if (place.isArray() && place.arrayGetLength() && place.arrayGetNF(0).isRef())
		return document->findPage(place.arrayGetNF(0).getRef());
	if (place.isString() || place.isName()) {
		GooString name(place.isName() ? std::string(place.getName())
					      : place.getString()->toStr());

		found = document->findDest(&name);
	}
	return found && found->isPageRef() ? document->findPage(found->getPageRef()) : 0;
}

template <class Take>
void walk_outline(const Object &parent, int level, std::set<int> &seen, Take take)
{
	Object at = parent.copy();

	for (const char *key = "First"; at.isDict() && level < DEPTH_MAX; key = "Next") {
		const Object &next = at.dictLookupNF(key);

		if (!next.isRef() || !seen.insert(next.getRefNum()).second)
			break;
		at = entry(at, key);
		take(at, level);
		walk_outline(at, level + 1, seen, take);
	}
}

} // namespace

struct reader {
	PDFDoc document;
	std::unique_ptr<Device> device;
	Text text;
};

void reader_init(void (*out_of_memory)(void))
{
	std::set_new_handler(out_of_memory);
	tzset();
	/* Offers no fonts, or a form's text would start a search of the disk and a font cache. */
	if (FcConfigCreate)
		FcConfigSetCurrent(FcConfigCreate());
	globalParams = std::make_unique<GlobalParams>(POPPLER_DATA);
	globalParams->setErrQuiet(true);
}

struct reader *reader_open(const char *bytes, size_t len)
{
	return new reader{
		PDFDoc(new MemStream(bytes, 0, static_cast<Goffset>(len), Object(objNull))), {}, {}
	};
}

void reader_close(struct reader *reader)
{
	delete reader;
}

bool reader_is_locked(const struct reader *reader)
{
	return reader->document.getErrorCode() == errEncrypted;
}

bool reader_is_damaged(const struct reader *reader)
{
	return !reader->document.isOk();
}

int reader_page_count(const struct reader *reader)
{
	return const_cast<PDFDoc &>(reader->document).getNumPages();
}

struct reader_text reader_info(struct reader *reader, const char *key)
{
	reader->text = text_of(entry(reader->document.getDocInfo(), key));
	return { reader->text.data(), reader->text.size() };
}

void reader_read_outline(struct reader *reader,
			 void (*take)(void *arg, struct reader_text title, int level, int page),
			 void *arg)
{
	Object outline = entry(reader->document.getXRef()->getCatalog(), "Outlines");
	std::set<int> seen;

	walk_outline(outline, 1, seen, [&](const Object &bookmark, int level) {
		Text title = text_of(entry(bookmark, "Title"));

		take(arg, { title.data(), title.size() }, level,
		     page_of(&reader->document, bookmark));
	});
}

bool reader_draw_page(struct reader *reader, int number, struct pdf_canvas *canvas)
{
	PDFDoc *document = &reader->document;
	Page *page = document->getPage(number);

	if (!page)
		return false;
	if (!reader->device)
		reader->device = std::make_unique<Device>(document);
	reader->device->canvas = canvas;
	reader->device->tags.turn_to(document->getXRef()->fetch(page->getRef()));
	if (page->getRotate() % 180)
		pdf_canvas_begin_page(canvas, page->getCropHeight(), page->getCropWidth());
	else
		pdf_canvas_begin_page(canvas, page->getCropWidth(), page->getCropHeight());

	std::set<int> drawn = draw_annotations(page, canvas);

	page->display(reader->device.get(), 72, 72, 0, false, true, false, nullptr, nullptr,
		      is_to_be_drawn, &drawn);
	return true;
}

int reader_paint_page(struct reader *reader, int number, int dpi, double pixels_max,
		      void (*take)(void *arg, const unsigned char *row, size_t width), void *arg)
{
	Page *page = reader->document.getPage(number);
	double inches =
		page ? (page->getCropWidth() / 72 + 1) * (page->getCropHeight() / 72 + 1) : NAN;
	double most = std::sqrt(pixels_max / inches);
	SplashColor paper = { 255 };

	if (!page || !(most >= 1))
		return 0;
	dpi = static_cast<int>(std::fmin(most, dpi));

	SplashOutputDev device(splashModeMono8, 1, false, paper);

	device.startDoc(&reader->document);
	page->display(&device, dpi, dpi, 0, false, true, false);

	SplashBitmap *bitmap = device.getBitmap();

	for (ptrdiff_t y = 0; y < bitmap->getHeight(); y++)
		take(arg, bitmap->getDataPtr() + y * bitmap->getRowSize(), bitmap->getWidth());
	return dpi;
}
