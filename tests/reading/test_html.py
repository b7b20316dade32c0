import datetime

import pytest

PROSE = "We walked along the harbour wall for an hour and counted the gulls."


def reasons(document):
    return {part.reason: part.text for part in document.omitted}


def test_the_site_around_a_text_is_left_out(document_of):
    document = document_of(
        "a.html",
        f"""<title>Diary</title><header>My site</header><script>go()</script>
        <ul><li><a href="/">Home</a></li><li><a href="/x">More</a></li></ul>
        <form><div class="page sidebar"><h1>Mon<b>day</b></h1><p>{PROSE}<br>It   was
        <a href="/c">cold</a> &amp; wet.<!-- draft --></p><p hidden>Buy</p>
        <blockquote>Not mine</blockquote></div></form><div id="comments">Nice</div>""",
    )
    assert document.text == f"Monday\n\n{PROSE}\nIt was cold & wet."
    assert document.metadata == {"title": "Diary"}
    assert reasons(document) == {
        "page header": "My site",
        "script": "go()",
        "navigation": "Home More",
        "hidden text": "Buy",
        "quotation": "Not mine",
        "readers' comments": "Nice",
    }


def test_marked_main_content_is_all_there_is(document_of):
    document = document_of("a.htm", f"<div><p>Subscribe!</p><article>{PROSE}</article></div>")
    assert (document.text, reasons(document)) == (PROSE, {"outside the main content": "Subscribe!"})


def test_a_teaser_does_not_displace_the_text(document_of):
    assert PROSE in document_of("a.html", f"<p>{PROSE}</p><article>See also</article>").text


@pytest.mark.parametrize(
    "page",
    [
        f"<html><body></body></html><p>{PROSE}",
        "<font>" * 1000 + PROSE,
        f'<?xml version="1.0" encoding="utf-8"?><html><body>{PROSE}</body></html>',
    ],
    ids=["after the end", "unclosed tags", "xhtml"],
)
def test_sloppy_pages_lose_nothing(document_of, page):
    assert document_of("a.html", page).text == PROSE


def test_lines_and_cells_stay_apart(document_of):
    page = "<div><div>a</div></div><div>b</div><table><tr><td>c</td><td>d</td></tr></table>"
    assert document_of("a.html", page).text == "a\nb\n\nc d"


def test_endless_nesting_and_empty_pages_are_refused(cause_of):
    assert "nested" in cause_of("a.html", f"<p>{PROSE}</p>" + "<div>" * 100_000 + PROSE)
    assert "left out: script" in cause_of("a.html", "<body><script>app()</script>")


def test_markdown_gives_its_prose(document_of):
    document = document_of(
        "a.md",
        "---\ndate: 2024-03-05\n---\n# Monday\n\nIt *was* [cold](http://example.org), 2 < 3.\n\n"
        "    Indented prose.\n\n- one\n- two\n\n> Not mine\n\n```\ncode()\n```\n",
    )
    assert document.text == "Monday\n\nIt was cold, 2 < 3.\n\nIndented prose.\n\none\ntwo"
    assert document.metadata == {"date": datetime.date(2024, 3, 5)}
    assert list(reasons(document)) == ["front matter", "quotation", "code"]


def test_markdown_nested_too_deep_is_refused_not_cut_short(cause_of):
    assert "the limit is 100" in cause_of("a.md", "Before\n\n" + "- " * 150 + "deep\n\nAfter")


LONGER = (
    "Honestly you should have stayed at home, because that wall is closed every winter and the "
    "gulls there are well known for stealing from anybody who comes near them with food."
)


@pytest.mark.parametrize(
    "other",
    [
        f'<section id="disqus_thread"><p>{LONGER}</p></section>',
        f'<ol class="commentlist"><li><p>{LONGER}</p></li><li><p>{LONGER}</p></li></ol>',
        f'<div class="user-responses"><p>{LONGER}</p></div>',
        f'<div class="bbCodeBlock bbCodeBlock--quote">{LONGER}</div>',
        f'<div class="message-signature">{LONGER}</div>',
        '<div class="mc4wp-form newsletter-box"><p>Honestly, sign up for our mail.</p></div>',
        "<style>@media print {p {display: block}} div.off, #x {display:none !important}</style>"
        '<div class="off">Honestly, your session has expired.</div>',
        '<div style="mso-element:comment-list"><p class="MsoCommentText">Honestly, no.</p></div>',
        '<style>article > p.a.b {display:none}</style><p class="b a">Honestly, not shown.</p>',
        "<noscript>Honestly, turn scripts on.</noscript>",
    ],
)
def test_other_peoples_text_goes_even_where_it_is_the_longer(document_of, other):
    page = f'<article class="post has-comments"><p>{PROSE} {PROSE}</p>{other}</article>'
    document = document_of("a.html", page)
    assert document.text == f"{PROSE} {PROSE}"
    assert "Honestly" in document.omitted[-1].text


@pytest.mark.parametrize(
    "wrapper",
    [
        '<div class="dialog">',
        '<div id="select">',
        '<div class="overflow-hidden hidden-xs">',
        '<div class="d-none d-md-block">',
        '<div class="hidden md:block">',
        '<style>.shut .more {display:none}</style><div class="more">',
        '<section id="my-comments-on-the-plan"><h2></h2>',
        '<style>.tab{display:none} .tab.on{display:block}</style><div class="tab on">',
        '<style>@media (max-width: 9px) {.wide{display:none}}</style><div class="wide">',
    ],
)
def test_prose_stays_whatever_its_element_is_called(document_of, wrapper):
    page = f"<article><p>{LONGER}</p>{wrapper}<p>{PROSE}</p>"
    assert document_of("a.html", page).text == f"{LONGER}\n\n{PROSE}"


def test_an_author_that_only_structured_data_states(document_of):
    data = (
        '<script type="application/ld+json">{"author": {"@type": "Person", "name": "Ann"}}</script>'
    )
    assert document_of("a.html", f"{data}<p>{PROSE}</p>").metadata == {"file_author": "Ann"}


def test_cdata_and_a_stated_charset(document_of):
    assert document_of("a.xhtml", f"<p><![CDATA[{PROSE} 2 < 3]]></p>").text == f"{PROSE} 2 < 3"
    page = '<meta charset="iso-8859-15"><p>Un œuf à 2 €.</p>'
    assert document_of("a.html", page.encode("iso-8859-15")).text == "Un œuf à 2 €."


def test_nesting_is_read_up_to_its_limit_and_refused_past_it(document_of, cause_of):
    assert document_of("a.html", "<div>" * 1998 + PROSE).text == PROSE
    assert "more than 2,000 deep" in cause_of("a.html", "<div>" * 1999 + PROSE)


@pytest.mark.parametrize(
    "front", ["---\n# draft\n\nauthor: Ann\n---\n", "+++\nauthor = 'Ann'\n[extra]\nx = [1]\n+++\n"]
)
def test_markdown_without_its_editors_extensions(document_of, front):
    text = (
        'It was[^1] [[Cold days|cold]].{{< figure src="a.png" >}}{% include b.html %} `{{x}}`\n\n'
        "{% highlight c %}\nint f() { return 1; }\n{% endhighlight %}\n\n"
        "%%\ncheck\n%%\n\n[^1]: Very."
    )
    document = document_of("a.md", front + text)
    assert (document.text, document.metadata["author"]) == ("It was cold. {{x}}\n\nVery.", "Ann")


@pytest.mark.parametrize(
    "hiding",
    [
        *(
            f'class="note {name}"'
            for name in ("hidden", "is-hidden", "visuallyhidden", "a-offscreen")
        ),
        *(
            f'class="{name}"'
            for name in ("show-for-sr", "u-hide", "element-invisible", "invisible")
        ),
        'class="far"',
        'class="clipped"',
        'class="screen"',
        'class="linked"',
        'style="position:absolute; left:-9999px"',
    ],
)
def test_text_that_a_class_or_a_saved_style_sheet_hides_goes(document_of, tmp_path, hiding):
    (tmp_path / "a_files").mkdir()
    (tmp_path / "a_files/site.css").write_text(".linked{display:none}")
    sheet = (
        ".far{position:absolute;left:-10000px} .clipped{clip:rect(0,0,0,0)} "
        ".clipped:focus{clip:auto}@media screen {.screen{display:none}}"
    )
    head = f'<link rel="stylesheet" href="./a_files/site.css?v=2"><style>{sheet}</style>'
    page = f"{head}<article><p>{LONGER}<span {hiding}> Not shown.</span></p></article>"
    assert document_of("a.html", page).text == LONGER
    if "linked" not in hiding:
        assert (
            document_of("a.eml", f"From: a@b.org\nContent-Type: text/html\n\n{page}").text == LONGER
        )
