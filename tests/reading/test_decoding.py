import pytest

from authclust.core.errors import AuthclustError, UsageError
from authclust.reading import read_json, read_text

FRENCH = "Le café était fermé, alors nous sommes allés à la plage.\nC’était très agréable.\n"
GREEK = "Το πρωί πήγαμε στη θάλασσα και μετά φάγαμε όλοι μαζί.\nΆλλη φορά θα έρθεις κι εσύ.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(FRENCH, each) for each in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")],
        (GREEK, "cp1253"),
        (GREEK, "utf-32"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(document_of, text, encoding, line_end):
    assert document_of("a.txt", text.replace("\n", line_end).encode(encoding)).text == text


@pytest.mark.parametrize("start", ["BMW", "MZ", "ID3", "GIF89a", "RIFF", "From here on"])
def test_a_text_may_start_like_another_kind_of_file(document_of, start):
    assert document_of("a.txt", f"{start} is all he talks about.").text.startswith(start)


def test_an_accent_far_into_a_file_counts(document_of):
    text = "plain words " * 30_000 + "café"
    assert document_of("a.txt", text).text == text


def test_a_guess_is_reported_and_can_be_overruled(reading_of, document_of):
    assert "Windows-1253" in reading_of("a.txt", GREEK.encode("cp1253")).warnings[0]
    assert document_of("a.txt", FRENCH.encode("mac_roman"), encoding="mac_roman").text == FRENCH
    assert document_of("a.txt", GREEK, encoding="mac_roman").text == GREEK
    with pytest.raises(UsageError, match="klingon"):
        reading_of("a.txt", GREEK, encoding="klingon")


def test_settings_files_are_read_as_users_save_them(tmp_path):
    path = tmp_path / "info.json"
    path.write_bytes('{\r\n"genre": "café"}'.encode("utf-16"))
    assert (read_json(path), read_text(path)) == ({"genre": "café"}, '{\n"genre": "café"}')


@pytest.mark.parametrize(
    ("content", "cause"), [("", "empty"), ("[1,\n]", "line 2"), ("[" * 100_000, "nested")]
)
def test_bad_json_names_the_file_and_the_cause(tmp_path, content, cause):
    (tmp_path / "info.json").write_text(content)
    with pytest.raises(AuthclustError, match=rf"info\.json.*{cause}"):
        read_json(tmp_path / "info.json")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        (
            "iso-8859-2",
            "Wczoraj poszliśmy nad morze, ale było zimno i wróciliśmy wcześniej z plaży.",
        ),
        ("iso-8859-5", "Вчера мы ходили на море, но было холодно, и мы рано вернулись домой."),
        ("iso-8859-6", "ذهبنا أمس إلى البحر ولكن الجو كان باردا فعدنا إلى البيت في وقت مبكر."),
        ("iso-8859-7", GREEK),
        ("iso-8859-15", "Ma sœur a payé 20 € pour des œufs, et elle était très fâchée après ça."),
    ],
)
def test_the_iso_encodings_are_detected(document_of, encoding, text):
    assert document_of("a.txt", text.encode(encoding)).text == text
