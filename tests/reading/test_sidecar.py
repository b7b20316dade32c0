import datetime
from pathlib import PurePath

import pytest

from authclust.core.errors import AuthclustError
from authclust.reading import ReadOptions, file_name, read, read_json, read_memory


def read_with(folder, table, **options):
    (folder / "a.txt").write_text("Some words.")
    (folder / "meta.csv").write_text(table)
    return read([folder], ReadOptions(metadata=folder / "meta.csv", **options))


@pytest.mark.parametrize("prefix", [None, "old/"])
def test_fields_are_added_by_id(tmp_path, prefix):
    table = "Notes\nFile;Author;Seen;Language\na.txt;007;2024-03-05;Dutch\nb.txt;Bob;;\n"
    reading = read_with(tmp_path, table, id_prefix=prefix)
    (document,) = reading.documents
    seen = datetime.date(2024, 3, 5)
    assert document.metadata == {"author": "007", "seen": seen, "language": "Dutch"}
    assert (document.language, reading.refused) == ("nl", [])
    assert "'b.txt'" in reading.warnings[0]


@pytest.mark.parametrize(
    ("table", "cause"),
    [("who,where\nAnn,Rome\n", "column named id"), ("id,who\na.txt,Ann\na.txt,Bob\n", "row 3")],
)
def test_an_unusable_table_stops_the_run(tmp_path, table, cause):
    with pytest.raises(AuthclustError, match=cause):
        read_with(tmp_path, table)


@pytest.mark.parametrize("spelled", [str, PurePath])
def test_any_path_like_value_is_a_path(tmp_path, spelled):
    (tmp_path / "a.txt").write_text("Some words.")
    (tmp_path / "meta.json").write_text('[{"id": "a.txt", "author": "Ann"}]')
    table = spelled(tmp_path / "meta.json")
    for reading in (
        read([spelled(tmp_path)], ReadOptions(metadata=table)),
        read_memory([{"id": "a.txt", "text": "Some words."}], ReadOptions(metadata=table)),
    ):
        assert [each.metadata for each in reading.documents] == [{"author": "Ann"}]
    assert read_json(file_name(table)) == read_json(table) == [{"id": "a.txt", "author": "Ann"}]
