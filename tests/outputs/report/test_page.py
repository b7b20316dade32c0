"""The report in a real Chromium."""

import pypdfium2

from authclust.analysis.explaining import wording
from tests.server.browser.driving import in_chromium, new_page


@in_chromium
def test_it_shows_the_findings_loads_nothing_and_prints(tangled, run, tmp_path):
    file = tmp_path / "report.html"
    ran = run("report", "-o", file, "--corpus", tangled.name, "--top", 3, "--identify", "in0")
    assert (ran.status, ran.out) == (0, "")
    with new_page() as page:
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(file.as_uri())

        rows = [row.split("\t") for row in page.locator("#links tbody tr").all_inner_texts()]
        assert [row[1:4] for row in rows] == [
            [link.document1, link.document2, wording.score(link.score)]
            for link in tangled.links(top=3)
        ]
        drawn = [f.locator("g title").all_text_contents() for f in page.locator("figure").all()]
        assert drawn == [cluster for cluster in tangled.clusters() if len(cluster) > 1]
        assert page.locator("figure line.verdict").count() == 2
        assert page.locator(".heat tr + tr td").count() == len(tangled.documents()) ** 2
        assert page.locator("article blockquote mark").first.is_visible()
        for target in page.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))"):
            assert target.startswith("#") and page.locator(target).count() == 1

        explained = page.locator("article, .weakest, .compared").count()
        assert page.locator("article").count() == 3

        # The printable width of A4.
        page.set_viewport_size({"width": 670, "height": 950})
        page.emulate_media(media="print")
        assert page.evaluate("document.documentElement.scrollWidth") <= 670
        pages = [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(page.pdf())]
    assert requests == [file.as_uri()] and not complaints
    assert sum(text.count("Start: if they") for text in pages) == explained
    assert all(text.count("Start: if they") == text.count("\nResult") for text in pages)
    assert tangled.show("in0").sha256 in "".join(pages)
