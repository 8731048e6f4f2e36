"""PDFs, by ketch-pdf and by the operator's own converter."""

import io
import random
import signal
import sys

import pytest
from reportlab.lib import pdfencrypt
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from support.marks import needs_sandbox
from support.pdfs import drawn, embedded_font
from support.program import BUILD, children, is_alive, wait_until, worker
from support.server import Reply, page

CONVERTER = "external_pdf_to_md_converter_command"


def markdown(ketch, pdf, *flags):
    return ketch.json("extract", *flags, stdin=pdf)["markdown"]


@pytest.mark.parametrize("content_type", ["application/pdf", "application/octet-stream"])
def test_by_type_or_signature_with_title_and_markers(ketch, site, content_type):
    pdf = drawn(["One."], [], ["Three."], title="Résumé: 日本")
    url = site.route("/a", Reply(pdf, type=content_type))
    for cached in (False, True):
        result = ketch.json("scrape", url, env={"KETCH_MAX_BYTES": "100"})
        assert (result["title"], result["pdf_pages"], result["cached"]) == ("Résumé: 日本", 3, cached)
        assert result["markdown"] == (
            "<!-- page 1 -->\n\nOne.\n\n<!-- page 2 -->\n\n<!-- page 3 -->\n\nThree.")


def test_pages(ketch, site):
    pdf = drawn(*([f"Text {number}."] for number in range(1, 10)))
    url = site.route("/a", Reply(pdf, type="application/pdf"))
    for pages, numbers in [("3-5", "345"), ("8-", "89"), ("7, 2", "27"), ("9-99", "9")]:
        assert ketch.json("scrape", "--pages", pages, url)["markdown"] == "\n\n".join(
            f"<!-- page {n} -->\n\nText {n}." for n in numbers)
    assert "only 9 pages" in ketch("extract", "--pages=10", stdin=pdf, code=3).error
    for pages in ("0", "5-3", "-2", "x", "1,,2"):
        assert "3-7" in ketch("extract", "--pages", pages, stdin=pdf, code=2).error
    assert "no pages to choose from, so all" in ketch("extract", "--pages=2", stdin=page()).err


def test_structure(ketch):
    pdf = drawn([
        ("Helvetica-Bold", 20, 0, "A report"), None,
        "A well-known result is that lines which are broken with a hyphen become an inter-",
        "national word again, unless the document shows elsewhere that it is as well-",
        "known as this.",
        "# Not a heading, and *not* emphasis.", None,
        ("Helvetica-Bold", 12, 0, "Steps"),
        "• The first item is long enough that it has to wrap, and so it carries on below its",
        ("Helvetica", 10, 7, "Marker."),
        "• The second.", None,
        ("Courier", 10, 0, "if (a)  {"), ("Courier", 10, 24, "b();"), ("Courier", 10, 0, "}")])
    assert markdown(ketch, pdf).split("\n\n")[1:] == [
        "# A report",
        "A well-known result is that lines which are broken with a hyphen become an international "
        "word again, unless the document shows elsewhere that it is as well-known as this.",
        r"\# Not a heading, and \*not\* emphasis.",
        "## Steps",
        "- The first item is long enough that it has to wrap, and so it carries on below its "
        "Marker.\n- The second.",
        "```\nif (a)  {\n    b();\n}\n```"]


@pytest.mark.parametrize("seed", range(8))
def test_typeset_paragraphs_come_back_whole_and_in_order(ketch, seed):
    rng = random.Random(seed)

    def sentence():
        words = ("".join(rng.choices("etaoinshr", k=rng.randint(2, 9))) for _ in range(17))
        return " ".join(words).capitalize() + "."

    paragraphs = [" ".join(sentence() for _ in range(rng.randint(1, 3))) for _ in range(9)]
    columns, indented = 1 + seed % 2, seed // 2 % 2
    style = ParagraphStyle("body", fontName="Times-Roman", leading=rng.choice([12, 15, 20]),
                           alignment=4 * (seed // 4), firstLineIndent=15 * indented,
                           spaceAfter=8 * (not indented))
    out = io.BytesIO()
    frames = [Frame(50, 30, 480, 780)] if columns == 1 else [
        Frame(50, 560, 240, 250), Frame(310, 30, 240, 780)]
    BaseDocTemplate(out, pageTemplates=[PageTemplate(frames=frames)]).build(
        [Paragraph(text, style) for text in paragraphs])
    assert markdown(ketch, out.getvalue()).split("\n\n")[1:] == paragraphs


def test_columns_are_read_in_turn_whatever_the_order_of_drawing(ketch):
    columns = [[f"{side} column, line {n}, which runs on and" for n in range(9)] for side in "ab"]
    out = io.BytesIO()
    canvas = Canvas(out)
    for row, pair in enumerate(zip(*columns)):
        for x, text in zip((50, 320), pair):
            canvas.drawString(x, 700 - 14 * row, text)
    canvas.save()
    assert markdown(ketch, out.getvalue()).split("\n\n")[1:] == [" ".join(sum(columns, []))]


def test_japanese_needs_the_character_maps_and_no_spaces(ketch):
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    lines = "味噌づくりは寒い時期に始めるのがよいと", "されています。"
    pdf = drawn([("HeiseiMin-W3", 10, 0, line) for line in lines])
    assert markdown(ketch, pdf) == "<!-- page 1 -->\n\n" + "".join(lines)


def test_a_form_whose_font_lacks_a_character_is_read(ketch):
    out = io.BytesIO()
    canvas = Canvas(out)
    canvas.drawString(50, 700, "Your name:")
    canvas.acroForm.textfield(name="name", value="A" * 16, x=50, y=600)
    canvas.acroForm.extras["NeedAppearances"] = "true"
    canvas.save()
    filled = out.getvalue().replace(b"/V (" + b"A" * 16 + b")", b"/V <FEFF004C006965E5>")
    assert filled != out.getvalue()
    assert markdown(ketch, filled).split("\n\n")[1:] == ["Your name:", "Li"]


def test_each_refusal_has_its_own_message(ketch):
    locked = drawn(["Secret."], encrypt=pdfencrypt.StandardEncryption("password"))
    assert "encrypted" in ketch("extract", stdin=locked, code=4).error
    assert "scan" in ketch("extract", stdin=drawn([]), code=5).error
    assert "damaged" in ketch("extract", stdin=drawn(["Text."])[:200], code=4).error
    assert "PDF" in ketch("extract", "--select=p", stdin=drawn(["Text."]), code=2).error
    no_printing = drawn(["Open."], encrypt=pdfencrypt.StandardEncryption("", "owner", canPrint=0))
    assert markdown(ketch, no_printing).endswith("Open.")


def test_a_pdf_that_cannot_be_served_decides_the_status_of_its_batch(ketch, site):
    urls = site.route("/scan", Reply(drawn([]), type="application/pdf")), site.route("/a", page())
    assert ketch.json("scrape", *urls, code=5)["results"][1]["title"] == "Title"
    assert ketch.json("scrape", "--raw", *urls, code=2)["results"][1]["title"] == "Title"


def test_mutated_files_never_trip_the_sandbox(ketch):
    rng, pdf = random.Random(1), drawn(["Some text."] * 5, pageCompression=0)
    for number in range(60):
        mutant = bytearray(pdf)
        for _ in range(8):
            mutant[rng.randrange(9, len(pdf))] = rng.choice(b"0123456789 /<>[]()-.R")
        (ketch.home / f"{number}.pdf").write_bytes(mutant)
    result = ketch("extract", *ketch.home.glob("*.pdf"))
    assert "Some text." in result.out and "ketch-pdf" not in result.err


def test_ligatures_are_spelled_out_and_hebrew_is_put_in_reading_order(ketch):
    font = embedded_font()
    lines = [(font, 10, 0, text) for text in ("O\ufb03ce \ufb01les.", None, "שלום עולם"[::-1])]
    assert markdown(ketch, drawn(lines)).split()[-4:] == ["Office", "files.", "שלום", "עולם"]


def script(ketch, body, arguments=""):
    path = ketch.home / "my converter.py"
    path.write_text(f"import os, socket, sys, time\n{body}")
    ketch.configure(**{CONVERTER: f"{sys.executable} '{path}' {{input}} {arguments}"})


@pytest.fixture
def scratch(ketch, tmp_path):
    (tmp_path / "scratch").mkdir()
    ketch.env["TMPDIR"] = str(tmp_path / "scratch")
    yield
    wait_until(lambda: not any((tmp_path / "scratch").iterdir()))


def test_a_real_converter_takes_over(ketch, site, scratch):
    url = site.route("/a", Reply(drawn(["Hello there."]), type="application/pdf"))
    assert "page 1" in ketch.json("scrape", url)["markdown"]
    ketch("config", "set", CONVERTER, "pdftotext {input} -")
    results = ketch.json("scrape", url, url)["results"]
    assert [r["markdown"] for r in results] == ["Hello there."] * 2
    assert "--pages" in ketch("scrape", "--pages=1", url, code=2).error


def test_the_converter_gets_no_shell_and_no_secrets(ketch, scratch):
    script(ketch, "print(sys.argv[1][-4:], sys.argv[2:], sorted(os.environ))",
           r'"$HOME \"x\"" ; a\ b *')
    env = {"KETCH_BRAVE_API_KEY": "k", "GITHUB_TOKEN": "t", "LC_ALL": "C.UTF-8"}
    assert ketch.json("extract", stdin=b"%PDF-", env=env)["markdown"] == (
        """.pdf ['$HOME "x"', ';', 'a b', '*'] ['HOME', 'LC_ALL', 'PATH', 'TMPDIR']""")


@needs_sandbox
def test_the_converter_cannot_reach_what_ketch_keeps(ketch, site, scratch):
    ketch("scrape", site.route("/a", page()))
    (ketch.home / ".local/state/ketch/tor").mkdir(parents=True)
    for name in ("cookies.txt", "notes.txt", ".config/ketch/tags.db",
                 ".local/state/ketch/tor/torrc"):
        ketch.configure(cookie_file="~/cookies.txt")
        (ketch.home / name).write_text("")
    (ketch.home / "link").symlink_to(".config")
    attempts = {
        "open('notes.txt')": True, "open(os.environ['TMPDIR'] + '/new', 'w')": True,
        "open('cookies.txt')": False, f"open('{ketch.config_path}')": False,
        "open('.local/state/ketch/tor/torrc')": False,
        "open('link/ketch/tags.db')": False, f"open('{ketch.cache_path}')": False,
        "os.symlink(os.getcwd() + '/cookies.txt', os.environ['TMPDIR'] + '/way')": True,
        "open(os.environ['TMPDIR'] + '/way')": False,
        "open('notes.txt', 'w')": False, "os.chmod('cookies.txt', 0o666)": False,
        "os.link('cookies.txt', os.environ['TMPDIR'] + '/jar')": False,
        "open(f'/proc/{os.getppid()}/environ').read()": False,
        "open('/dev/urandom')": True, "open('/dev/full')": False,
        "socket.socketpair()": True, "socket.socketpair(type=socket.SOCK_DGRAM)": False,
        "socket.socketpair(type=socket.SOCK_RAW)": False,
        "os.open(sys.argv[1], os.O_WRONLY | os.O_TRUNC)": True,
        "os.open(sys.argv[1], os.O_RDONLY | os.O_TRUNC)": False,
        "os.open(sys.argv[1], os.O_ACCMODE | os.O_TRUNC)": False,
        "__import__('resource').prlimit(0, 0)": True,
        "__import__('resource').prlimit(os.getppid(), 0)": False,
        f"socket.create_connection(('127.0.0.1', {site.port}))": False}
    script(ketch, f"for code in {list(attempts)}:\n"
                  "    try: eval(code); print(True)\n    except OSError: print(False)")
    assert dict(zip(attempts, map(eval, markdown(ketch, b"%PDF-").split()))) == attempts
    ketch.command[:0] = [str(BUILD / "tests/programs/without"), "landlock"]
    assert "Error: without Landlock" in ketch("extract", stdin=b"%PDF-", code=5).err


@pytest.mark.parametrize("body, words", [
    ("sys.exit('out of \\x1b[1m ink' + 'x' * 9999)", "status 1; it said: out of  [1m ink"),
    ("print()", "printed nothing"), ("while True: print('x' * 9999)", "10 MiB"),
    ("time.sleep(99)", "timed out")])
def test_converter_failures_exit_4(ketch, scratch, body, words):
    script(ketch, body)
    ketch.configure(external_pdf_to_md_converter_timeout_sec=1 if "sleep" in body else 60)
    error = ketch("extract", stdin=b"%PDF-", code=4).error
    assert words in error and len(error) < 4300


def test_a_converter_that_is_not_there_exits_5(ketch):
    ketch.configure(**{CONVERTER: "no-such-converter {input}"})
    assert "no-such-converter" in ketch("extract", stdin=b"%PDF-", code=5).error


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_converter_process_or_file_outlives_ketch(ketch, scratch, how):
    script(ketch, "os.fork()\ntime.sleep(99)")
    (ketch.home / "a.pdf").write_bytes(b"%PDF-")
    front = ketch.start("extract", "a.pdf")
    converter = wait_until(lambda: children(worker(front.pid, "ketch-converter")))[0]
    family = [converter, *wait_until(lambda: children(converter))]
    front.send_signal(how)
    ketch.finish(front, code=None)
    wait_until(lambda: not any(map(is_alive, family)))
