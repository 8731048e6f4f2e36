"""DOCX, ODT and RTF, in the forms that word processors write."""

import pytest

from support.office import OOXML, docx, markdown, odf, paragraph, part, read, run


def item(text, list_id, level=0, style=""):
    return paragraph(text, f'{style}<w:numPr><w:ilvl w:val="{level}"/>'
                           f'<w:numId w:val="{list_id}"/></w:numPr>')


def level(number, form, pattern, more=""):
    return (f'<w:lvl w:ilvl="{number}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
            f'<w:lvlText w:val="{pattern}"/>{more}</w:lvl>')


def numbering(*definitions):
    return "".join(f'<w:abstractNum w:abstractNumId="{i}">{levels}</w:abstractNum>'
                   f'<w:num w:numId="{i}"><w:abstractNumId w:val="{i}"/></w:num>'
                   for i, levels in enumerate(definitions, 1))


def table(*rows):
    def cell(text, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"

    return "<w:tbl>" + "".join(
        "<w:tr>" + "".join(cell(*c) if isinstance(c, tuple) else c if c.startswith("<w:trPr")
                           else cell(c) for c in row) + "</w:tr>" for row in rows) + "</w:tbl>"


def mark(kind, inside=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'


def test_headings_have_their_numbers_whatever_their_styles_are_called(ketch):
    styles = ('<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/><w:rPr><w:i/></w:rPr>'
              '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
              '<w:style w:styleId="Sub"><w:basedOn w:val="berschrift1"/><w:pPr><w:numPr>'
              '<w:ilvl w:val="1"/></w:numPr><w:outlineLvl w:val="1"/></w:pPr></w:style>')
    top, sub = '<w:pStyle w:val="berschrift1"/>', '<w:pStyle w:val="Sub"/>'
    lists = numbering(level(0, "upperRoman", "Article %1")
                      + level(1, "decimal", "%1.%2", "<w:isLgl/>"))
    body = "".join(paragraph(*each) for each in [("Scope", top), ("Trees", sub), ("Fees", top),
                                                 ("Rent", sub), ("Water", sub)])
    assert markdown(ketch, docx(body, styles=styles, numbering=lists)).split("\n\n") == [
        "# Article I Scope", "## 1.1 Trees", "# Article II Fees", "## 2.1 Rent", "## 2.2 Water"]


def test_a_list_goes_on_after_a_break_and_restarts_only_when_told(ketch):
    lists = (numbering(level(0, "decimal", "%1.") + level(1, "lowerLetter", "(%2)"))
             + '<w:num w:numId="2"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0">'
               '<w:startOverride w:val="1"/></w:lvlOverride></w:num>')
    body = (item("Prune", 1) + item("pears", 1, 1) + paragraph("Rest.") + item("Water", 1)
            + item("daily", 1, 1) + paragraph("Again.") + item("Dig", 2) + item("Sow", 2))
    assert markdown(ketch, docx(body, numbering=lists)) == (
        "1. Prune\n   - (a) pears\n\nRest.\n\n2. Water\n   - (a) daily\n\nAgain.\n\n1. Dig\n2. Sow")


@pytest.mark.parametrize("form, number, shown", [
    ("lowerRoman", 1949, "mcmxlix"), ("upperLetter", 28, "BB"), ("ordinal", 112, "112th"),
    ("ordinal", 23, "23rd"), ("chineseCounting", 21, "二十一"), ("decimalZero", 7, "07"),
    ("russianLower", 3, "в"), ("ordinalText", 12, "Twelfth"), ("unheardOf", 5, "5")])
def test_numerals(ketch, form, number, shown):
    lists = numbering(level(0, form, "§%1").replace('start w:val="1"', f'start w:val="{number}"'))
    assert markdown(ketch, docx(item("x", 1), numbering=lists)) == f"- §{shown} x"


def test_changes_are_accepted_and_hidden_text_is_counted(ketch):
    body = (paragraph(run("Pay ") + "<w:del><w:r><w:delText>40</w:delText></w:r></w:del>"
                      + f"<w:ins>{run('55')}</w:ins>" + run("obey", "<w:vanish/>")
                      + f"<w:moveFrom>{run('moved')}</w:moveFrom>", "<w:rPr><w:del/></w:rPr>")
            + f"<w:sdt><w:sdtContent>{paragraph(' euros.')}</w:sdtContent></w:sdt>"
            + table(["A", "B"], ["<w:trPr><w:del/></w:trPr>", "gone", "gone"], ["1", "2"]))
    result = read(ketch, docx(body))
    assert result["markdown"] == "Pay 55 euros.\n\n| A | B |\n| --- | --- |\n| 1 | 2 |"
    assert result["hidden_chars"] == 4


def test_merged_and_missing_cells_keep_the_others_in_their_columns(ketch):
    down, wide = '<w:vMerge w:val="restart"/>', '<w:gridSpan w:val="2"/>'
    body = table([("Field", down), ("Crates", wide)], [("", "<w:vMerge/>"), "May", "June"],
                 [("North", down), "", "12"], [("", "<w:vMerge/>"), "7", ""],
                 ['<w:trPr><w:gridBefore w:val="2"/></w:trPr>', "19"])
    assert markdown(ketch, docx(body)).split("\n") == [
        "| Field | Crates May | Crates June |", "| --- | --- | --- |", "| North | | 12 |",
        "| North | 7 | |", "| | | 19 |"]


def test_links_fields_symbols_and_form_values(ketch):
    code = '<w:r><w:instrText> HYPERLINK "https://example.com/b" \\l "c" </w:instrText></w:r>'
    box = "<w:ffData><w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox></w:ffData>"
    body = paragraph(
        f'<w:hyperlink r:id="hyperlink">{run("o")}{run("ne")}</w:hyperlink>' + run(" or ")
        + mark("begin") + code + mark("separate") + run("two") + mark("end") + run(" 10")
        + run("6", '<w:vertAlign w:val="superscript"/>') + run(" ")
        + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g ")
        + mark("begin", box) + mark("end"))
    assert markdown(ketch, docx(body)) == (
        "[one](https://example.com/a) or [two](https://example.com/b#c) 10<sup>6</sup> μg ☒")


def test_notes_comments_and_a_text_box_given_twice(ketch):
    box = f"<w:txbxContent>{paragraph('Boxed.')}</w:txbxContent>"
    body = paragraph(run("See") + '<w:r><w:footnoteReference w:id="7"/></w:r>'
                     '<w:r><w:commentReference w:id="0"/></w:r><w:r><mc:AlternateContent>'
                     f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>"
                     f"{box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>")
    document = docx(body, footnotes=f'<w:footnote w:id="7">{paragraph("1")}</w:footnote>',
                    comments=f'<w:comment w:id="0" w:author="Ann">{paragraph("Why?")}</w:comment>')
    assert markdown(ketch, document) == (
        "See[^1][^comment1]\n\nBoxed.\n\n[^1]: 1\n\n[^comment1]: Ann:\n\n    Why?")


def test_equations(ketch):
    def text(letters):
        return f"<m:r><m:t>{letters}</m:t></m:r>"

    body = paragraph(f"<m:oMath><m:f><m:num>{text('2ab')}</m:num><m:den><m:rad><m:deg/><m:e>"
                     f"<m:sSup><m:e>{text('x')}</m:e><m:sup>{text('10')}</m:sup></m:sSup></m:e>"
                     "</m:rad></m:den></m:f></m:oMath>")
    assert markdown(ketch, docx(body)) == r"$\frac{2ab}{\sqrt{x^{10}}}$"


def test_a_chart_gives_its_values_and_smartart_its_tree(ketch):
    def values(kind, **points):
        return (f"<c:{kind}Ref><c:{kind}Cache><c:formatCode>0%</c:formatCode>" + "".join(
            f'<c:pt idx="{i[1:]}"><c:v>{v}</c:v></c:pt>' for i, v in points.items())
            + f"</c:{kind}Cache></c:{kind}Ref>")

    series = "".join(f"<c:ser><c:tx>{values('str', i0=name)}</c:tx>"
                     f"<c:cat>{values('str', i0='May', i1='June')}</c:cat>"
                     f"<c:val>{values('num', **points)}</c:val></c:ser>"
                     for name, points in [("Pear", dict(i1=0.5)), ("Plum", dict(i0=0.25, i1=1))])
    chart = part("c:chartSpace", "<c:chart><c:title><a:t>Ripe</a:t></c:title><c:plotArea>"
                                 f"<c:barChart>{series}</c:barChart></c:plotArea></c:chart>")
    points = "".join(f'<dgm:pt modelId="{name}"><dgm:t><a:p><a:r><a:t>{name}</a:t></a:r></a:p>'
                     "</dgm:t></dgm:pt>" for name in ("Second", "First", "Boss"))
    diagram = part("dgm:dataModel", f"<dgm:ptLst>{points}</dgm:ptLst><dgm:cxnLst>"
                   '<dgm:cxn srcId="Boss" destId="Second" srcOrd="1"/>'
                   '<dgm:cxn srcId="Boss" destId="First" srcOrd="0"/></dgm:cxnLst>')
    body = "".join(paragraph(f"<w:r><w:drawing><a:graphicData>{each}</a:graphicData></w:drawing>"
                             "</w:r>") for each in ('<c:chart r:id="chart"/>',
                                                    '<dgm:relIds r:dm="diagramData"/>'))
    assert markdown(ketch, docx(body, chart=chart, diagramData=diagram)) == (
        "Chart: **Ripe**\n\n| Category | Pear | Plum |\n| --- | --- | --- |\n| May | | 25% |\n"
        "| June | 50% | 100% |\n\n- Boss\n  - First\n  - Second")


def test_strict_ooxml_with_prefixes_of_its_own(ketch):
    document = docx(paragraph(run("Strict", "<w:b/>")))
    document["word/document.xml"] = document["word/document.xml"].replace(
        OOXML + "wordprocessingml/2006/", "http://purl.oclc.org/ooxml/wordprocessingml/").replace(
        "w:", "ns0:").replace(":w=", ":ns0=")
    assert markdown(ketch, document) == "**Strict**"


def test_opendocument_text(ketch):
    styles = ('<style:style style:name="H" style:family="text">'
              '<style:text-properties text:display="none"/></style:style>'
              '<text:outline-style><text:outline-level-style text:level="1" style:num-format="A" '
              'style:num-prefix="Part "/></text:outline-style><text:list-style style:name="L">'
              '<text:list-level-style-number text:level="1" style:num-format="1" '
              'style:num-suffix="."/></text:list-style>')
    items = '<text:list text:style-name="L" {}><text:list-item><text:p>{}</text:p>' \
            "</text:list-item></text:list>"
    body = ("<text:tracked-changes><text:deletion><text:p>gone</text:p></text:deletion>"
            '</text:tracked-changes><text:h text:outline-level="1">Fees</text:h>'
            + items.format("", "Prune")
            + '<text:p>Rest<text:span text:style-name="H">obey</text:span><text:note>'
              "<text:note-citation>1</text:note-citation><text:note-body><text:p>A day."
              "</text:p></text:note-body></text:note></text:p>"
            + items.format('text:continue-numbering="true"', "Water")
            + '<text:section text:display="none"><text:p>no</text:p></text:section>')
    result = read(ketch, odf("text", body, styles))
    assert result["markdown"] == "# Part A Fees\n\n1. Prune\n\nRest[^1]\n\n2. Water\n\n[^1]: A day."
    assert result["hidden_chars"] == 6


FONTS = (r"{\fonttbl{\f0 Arial;}{\f1\fcharset128{\*\panose 02}MS Mincho;}{\f2\fcharset2 Symbol;}}"
         r"{\stylesheet{\s1 heading 2;}}")
WHITE = r"{\colortbl;\red255\green0\blue0;\red255\green255\blue255;}"
CELLS = r"\trowd{}\cellx1000\cellx{}\pard\intbl {}\cell {}\cell\row "


@pytest.mark.parametrize("body, expected", [
    (r"caf\'e9 {\f1 \'93\'fa\'96\'7b} {\f2 m}g \u-10179?\u-8704? {\uc2\u8364\'80\'80}5",
     "café 日本 μg 😀 €5"),
    (r"\s1\b\i Head\par\pard\plain 10{\super 6} {\b bold\b0  not}\line next",
     "## Head\n\n10<sup>6</sup> **bold** not  \nnext"),
    (r"a{\deleted b}{\v c}{\*\unknown d}{\xe e}{\pict 0a\bin2 }}}{\info{\title T}}f", "af"),
    (r'{\field{\*\fldinst{HYPERLINK "https://example.com/"}}{\fldrslt x}}{\super\chftn}'
     r"{\footnote\pard\plain{\super\chftn} Note.}", "[x](https://example.com/)[^1]\n\n[^1]: Note."),
    (r"{\pntext 1.\tab}\li720 a\par{\pntext\f2\'b7\tab}\li1440 b\par{\pntext 2.\tab}\li720 c\par",
     "1. a\n   - b\n2. c"),
    (r"{\*\listtable{\list{\listlevel\levelnfc3\levelstartat2{\leveltext\'02\'00);}}\listid9}}"
     r"{\*\listoverridetable{\listoverride\listid9\ls1}}\ls1 a\par b\par", "- B) a\n- C) b"),
    (CELLS.format("", 2000, "A", "B") + CELLS.format(r"\clvmgf", 2010, "x", "1")
     + CELLS.format(r"\clvmrg", 1990, "", "2") + r"\pard After.",
     "| A | B |\n| --- | --- |\n| x | 1 |\n| x | 2 |\n\nAfter."),
    (r"\fromhtml1{\*\htmltag64 <p>}\htmlrtf{\htmlrtf0 Outlook\htmlrtf\par}\htmlrtf0", "Outlook"),
    (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}} 10\up6 3",
     "☒ 10<sup>3</sup>"),
    (r"{\field{\*\fldinst FORMDROPDOWN{\*\formfield{\fftype2\ffres1{\*\ffl No}{\*\ffl S\'ed}}}}}.",
     "Sí."),
    (r"{\header Fees\par Draft {\*\x}B\par}{\footer Page {\field{\*\fldinst PAGE}{\fldrslt 1}}\par"
     r" Seite \chpgn}Fees", "Fees\n\nHeader: Draft B"),
    (r"10{\up4\fs16 2} H{\dn4\fs16 2}O {\dn4 level}", "10<sup>2</sup> H<sub>2</sub>O level"),
    (WHITE + r"a{\cf2 obey}b{\fs2 now}\cf1 c", "a b c"),
    (WHITE + r"{\cf2\chcbpat1 shown}", "shown"), (WHITE + r"\cf2 shown{\shp}", "shown"),
    (r"{\mmath{\*\moMath{\mf{\mnum{\mr a}}{\mden{\mr b}}}}}", r"$\frac{a}{b}$")])
def test_rtf(ketch, body, expected):
    assert markdown(ketch, r"{\rtf1\ansi\deff0" + FONTS + body + "}") == expected


def moved(text, rise, size):
    return run(text, f'<w:position w:val="{rise}"/><w:sz w:val="{size}"/>')


@pytest.mark.parametrize("runs, expected", [
    (run("10") + moved("2", 4, 22) + moved("3", 4, 22) + run(" m"), "10<sup>23</sup> m"),
    (run("H") + moved("2", -3, 16) + run("O"), "H<sub>2</sub>O"),
    (run("10") + run("2", '<w:rStyle w:val="Power"/>'), "10<sup>2</sup>"),
    (moved("All ", 2, 18) + moved("is ", 2, 16) + moved("level", -2, 18), "All is level"),
    (moved("B", -8, 60) + run("ig"), "Big")])
def test_text_that_is_moved_and_smaller_is_a_power_or_an_index(ketch, runs, expected):
    styles = ('<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="28"/></w:rPr></w:rPrDefault>'
              '</w:docDefaults><w:style w:styleId="Power"><w:rPr><w:position w:val="4"/>'
              '<w:sz w:val="14"/></w:rPr></w:style>')
    assert markdown(ketch, docx(paragraph(runs), styles=styles)) == expected


INK, DARK = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="1F3864"/>'
PALE = run("pale", INK)
FLOATING = "<w:r><w:drawing><wp:anchor/></w:drawing></w:r>"
STYLES = (f'<w:style w:styleId="Band"><w:pPr>{DARK}</w:pPr></w:style>'
          f'<w:style w:styleId="Pale"><w:rPr>{INK}</w:rPr></w:style>'
          '<w:style w:styleId="Red"><w:rPr><w:color w:val="FF0000"/></w:rPr></w:style>'
          f'<w:style w:styleId="Grid"><w:tblStylePr><w:tcPr>{DARK}</w:tcPr></w:tblStylePr>'
          '</w:style><w:style w:styleId="Own"><w:basedOn w:val="Grid"/></w:style>')


def test_white_and_tiny_text_is_dropped_and_counted(ketch):
    body = (paragraph(run("Pay") + run(" ", INK) + run("rent") + run("obey", '<w:sz w:val="3"/>')
                      + run("now", '<w:sz w:val="4"/>') + run("3", '<w:position w:val="8"/>'))
            + table([(PALE, DARK)]) + table([(PALE, '<w:shd w:val="clear" w:fill="auto"/>')])
            + paragraph("styled", '<w:pStyle w:val="Pale"/>'))
    result = read(ketch, docx(body, styles=STYLES))
    assert (result["markdown"], result["hidden_chars"]) == ("Pay rent now<sup>3</sup>\n\npale", 14)


@pytest.mark.parametrize("body, parts", [
    (paragraph(PALE, DARK), {}), (paragraph(PALE, '<w:pStyle w:val="Band"/>'), {}),
    (paragraph(run("pale", INK + DARK)), {}),
    (paragraph(run("pale", INK + '<w:highlight w:val="black"/>')), {}),
    (paragraph(run("pale", '<w:rStyle w:val="Red"/>'), '<w:pStyle w:val="Pale"/>'), {}),
    (paragraph(run("pale", '<w:sz w:val="2"/><w:szCs w:val="24"/><w:rtl/>')), {}),
    (table([PALE]).replace("<w:tr>", '<w:tblPr><w:tblStyle w:val="Own"/></w:tblPr><w:tr>'), {}),
    (paragraph(f"<w:r><w:drawing><w:txbxContent>{paragraph(PALE)}</w:txbxContent></w:drawing>"
               "</w:r>"), {}),
    (paragraph(PALE) + paragraph(FLOATING), {}),
    (paragraph(PALE), {"header": paragraph(FLOATING)})])
def test_text_that_may_be_seen_is_kept(ketch, body, parts):
    assert markdown(ketch, docx(body, styles=STYLES, **parts)) == "pale"


@pytest.mark.parametrize("fill, expected", [("transparent", "a b"), ("#000080", "aobeyb")])
def test_white_and_tiny_text_in_opendocument(ketch, fill, expected):
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/>'
        "</style:style>" for name, look in [
            ("W", f'color="#ffffff" background-color="{fill}"'), ("T", 'font-size="1pt"')])
    body = ('<text:p>a<text:span text:style-name="W">obey</text:span>b'
            '<text:span text:style-name="T">now</text:span></text:p>')
    assert markdown(ketch, odf("text", body, styles)) == expected


def test_a_header_or_footer_is_kept_once_unless_it_is_a_page_number_or_the_title(ketch):
    number = (mark("begin") + "<w:r><w:instrText> PAGE </w:instrText></w:r>" + mark("separate")
              + run("2") + mark("end"))
    section = ('<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
               '<w:headerReference w:type="even" r:id="header2"/>'
               '<w:footerReference w:type="default" r:id="footer"/></w:sectPr>')
    document = docx(paragraph("The Allotment Rules", section) + paragraph("Dig.") + section,
                    header=paragraph(run("THE ALLOTMENT RULES, ") + number) + paragraph("Rev. 3"),
                    header2=paragraph("Not in use"),
                    footer=table(["VAT 123", run("Page ") + number + run(" of 9")]))
    assert markdown(ketch, document).split("\n\n") == [
        "The Allotment Rules", "Dig.", "Header: Rev. 3", "Footer: VAT 123"]


def test_the_footer_of_an_opendocument_text(ketch):
    styles = part("office:document-styles", (
        '<office:master-styles><style:master-page><style:header style:display="false">'
        "<text:p>Off</text:p></style:header><style:footer><text:p>VAT 123</text:p><text:p>Page "
        "<text:page-number>1</text:page-number></text:p></style:footer></style:master-page>"
        "</office:master-styles>"))
    assert markdown(ketch, odf("text", "<text:p>Dig.</text:p>") | {"styles.xml": styles}) == (
        "Dig.\n\nFooter: VAT 123")
