"""PPTX and ODP."""

from support.office import markdown, odf, pack, part, pptx, read, relations, shape, slide


def line(text, properties="<a:pPr/>"):
    return f"<a:p>{properties}<a:r><a:t>{text}</a:t></a:r></a:p>"


def test_the_title_comes_first_and_then_each_column(ketch):
    group = f"<p:grpSp>{shape('Right body', (60, 22, 40, 50))}</p:grpSp>"
    shapes = (shape("Foot", (0, 90, 100, 5)) + group + shape("Left body", (0, 22, 40, 50))
              + shape("Right", (60, 9, 40, 10)) + shape("Left", (0, 10, 40, 10))
              + shape("Title", (0, 99, 9, 1), 'type="ctrTitle"') + shape("7", role='type="sldNum"'))
    assert markdown(ketch, pptx(slide(shapes))).split("\n\n")[1:] == [
        "## Title", "Left", "Left body", "Right", "Right body", "Foot"]


def test_a_placeholder_inherits_its_place_and_bullets_and_notes_follow(ketch):
    numbered = '<a:pPr lvl="1"><a:buAutoNum type="arabicPeriod"/></a:pPr>'
    body = (line("a") + line("b", numbered) + line("c", numbered)
            + line("d", "<a:pPr><a:buNone/></a:pPr>"))
    bullets = ("<p:txStyles><p:bodyStyle><a:lvl1pPr><a:buChar/></a:lvl1pPr></p:bodyStyle>"
               "</p:txStyles>")
    deck = pptx(slide(shape("Below", (0, 50, 9, 9)) + shape(body, role='idx="1"'))) | {
        "ppt/_rels/1.xml.rels": relations(slideLayout="l.xml", notesSlide="n.xml"),
        "ppt/_rels/l.xml.rels": relations(slideMaster="m.xml"),
        "ppt/l.xml": slide(shape("Click here", (0, 0, 9, 9), 'idx="1"'), top="p:sldLayout"),
        "ppt/m.xml": slide("", top="p:sldMaster", after=bullets),
        "ppt/n.xml": slide(shape("Smile.", role='type="body"'), top="p:notes")}
    assert markdown(ketch, deck) == ("<!-- page 1 -->\n\n- a\n  1. b\n  2. c\n\nd\n\nBelow\n\n"
                                     "> **Speaker notes**\n>\n> Smile.")


def test_hidden_slides_keep_their_numbers(ketch):
    deck = pptx(slide(shape("One") + shape("no", properties='hidden="1"')),
                slide(shape("Two"), 'show="0"'), slide(shape("Three")))
    result = read(ketch, deck)
    assert result["markdown"] == "<!-- page 1 -->\n\nOne\n\n<!-- page 3 -->\n\nThree"
    assert (result["hidden_chars"], result["warnings"]) == (5, ["hidden slides left out: 1"])
    assert markdown(ketch, deck, "--pages=3-") == "<!-- page 3 -->\n\nThree"


def test_slides_of_pictures_are_not_blank_in_silence(ketch):
    assert "shows no text" in read(ketch, pptx(slide("<p:pic/>")))["warnings"][0]


def test_a_table_with_merged_cells(ketch):
    def row(*cells):
        return "<a:tr>" + "".join(f"<a:tc {merge}><a:txBody>{line(text)}</a:txBody></a:tc>"
                                  for text, merge in cells) + "</a:tr>"

    table = (row(("A", ""), ("B", "")) + row(("x", 'rowSpan="2"'), ("1", ""))
             + row(("", 'vMerge="1"'), ("2", "")))
    frame = (f"<p:graphicFrame><a:graphic><a:graphicData><a:tbl>{table}</a:tbl></a:graphicData>"
             "</a:graphic></p:graphicFrame>")
    assert markdown(ketch, pptx(slide(frame))).endswith("| --- |\n| x | 1 |\n| x | 2 |")


def test_opendocument_slides(ketch):
    def frame(text, y, role=""):
        return (f'<draw:frame presentation:class="{role}" svg:x="0cm" svg:y="{y}" svg:width="9cm" '
                f'svg:height="1mm"><draw:text-box><text:p>{text}</text:p></draw:text-box>'
                '</draw:frame>')

    page = (frame("Low", "1in") + frame("High", "2cm") + frame("Title", "9cm", "title")
            + f"<presentation:notes>{frame('Smile.', '0cm')}</presentation:notes>")
    result = read(ketch, odf("presentation", f"<draw:page>{page}</draw:page>"))
    assert (result["title"], result["markdown"]) == (
        "Title", "<!-- page 1 -->\n\n## Title\n\nHigh\n\nLow\n\n> **Speaker notes**\n>\n> Smile.")


def test_a_footer_is_kept_where_it_first_appears(ketch):
    slides = [slide(shape(text) + shape(footer, role='type="ftr"')) for text, footer in [
        ("a", "Source: census"), ("b", "Source: census"), ("c", "Source: survey")]]
    assert [block for block in markdown(ketch, pptx(*slides)).split("\n\n")
            if "<!--" not in block] == ["a", "Source: census", "b", "c", "Source: survey"]


def test_a_long_title_over_many_series_ends_at_the_limit(ketch):
    series = "".join(f"<c:ser><c:cat><c:pt><c:v>{i}</c:v></c:pt></c:cat></c:ser>"
                     for i in range(1000))
    chart = part("c:chartSpace", f"<c:chart><c:plotArea><c:barChart>{series}</c:barChart><c:catAx>"
                 f"<c:title>{'<a:r/>' * 10000}</c:title></c:catAx></c:plotArea></c:chart>")
    deck = pptx(slide('<p:graphicFrame><a:graphic><a:graphicData><c:chart r:id="chart"/>'
                      "</a:graphicData></a:graphic></p:graphicFrame>"))
    deck |= {"ppt/_rels/1.xml.rels": relations(chart="chart.xml"), "ppt/chart.xml": chart}
    assert "6 million" in ketch("extract", stdin=pack(deck), code=4).error
