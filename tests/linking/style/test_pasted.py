"""Pasted code, logs and tables are not style. The samples are model-written."""

import pytest

from authclust.linking.method import Text
from authclust.linking.style import Style
from authclust.linking.style.tokens import normalise
from tests.corpora import written

BEFORE, AFTER = (
    "I tried what you said and it fails like this:",
    "Does anybody know what is wrong here?",
)
PASTED = {
    "code": "df_1 <- read_table(path)\ny <- fit(x$a, n = 3)\nplot(y, col = 2)",
    "log": "2031-04-02 11:02:17 ERROR app.db.pool 503 /srv/app/pool.py:88 retry=3",
    "table": "1.0 | 2.5 | 17\n2.0 | 3.5 | 19\n3.0 | 4.5 | 23",
    "fence": "```\nselect everything from the table\n```",
    "forum markup": "[code]if not ready then wait[/code]",
}


@pytest.mark.parametrize("breaks", ["\n", " "])
@pytest.mark.parametrize("kind", PASTED)
def test_what_was_pasted_is_not_read(kind, breaks):
    text = f"{BEFORE}\n{PASTED[kind]}\n{AFTER}".replace("\n", breaks)
    assert normalise(Text(text)) == f"{BEFORE} {AFTER}"


@pytest.mark.parametrize(
    "prose",
    [
        "Call read_table() on data.csv, then tell me whether version 3.1 (or 3.2) still fails.",
        "Shares rose 5 percent to $3.20 on Monday, after sales of 1,200 cars in 2030 and 900 now.",
        "c u 2day b4 l8r :) :) <3 <3 ... gr8!!! w8 4 me ok :D",
        "你好。这是第1章，第2节，第3页，第4行，第5个字。",
    ],
)
def test_prose_with_a_few_symbols_is_read_whole(prose):
    assert len(normalise(Text(prose))) == len(prose)


def test_strangers_who_paste_like_reports_are_not_linked():
    def report(at):
        return " ".join(f"pkg{part}_1.{(part + at) % 7}.0" for part in range(80))

    plain = [Text(written(at, 0, 60)) for at in range(24)]
    pasting = [Text(f"{text.text} {report(at)}") for at, text in enumerate(plain[:5])]
    one, other = (Style().link(own, neighbours=None).pairs for own in (plain, pasting + plain[5:]))
    assert other.score.tolist() == one.score.tolist()
