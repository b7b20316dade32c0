import json
import shutil

import pytest

from authclust.core.errors import AuthclustError
from authclust.datasets.dataset import load_problems, load_truth
from authclust.datasets.labelled import load_labelled
from tests.datasets.datasets import write_dataset

ENGLISH = "The weather was fine, so we walked along the river until the evening came."
DUTCH = "Het weer was mooi, dus we liepen langs de rivier tot het avond werd en gingen naar huis."


@pytest.fixture
def dataset(tmp_path):
    rows = [("x", "\ufeffΚαλημέρα σας"), ("x", "Καλησπέρα"), ("y", "")]
    return write_dataset(tmp_path / "set", [("gr", "articles", rows)])


def test_problems_load_without_their_truth(dataset):
    shutil.rmtree(dataset / "truth")
    [problem] = load_problems(dataset)
    assert (problem.name, problem.language, problem.genre) == ("problem1", "el", "articles")
    assert [(d.id, d.text, d.language, d.genre) for d in problem.documents] == [
        ("0.txt", "Καλημέρα σας", "el", "articles"),
        ("1.txt", "Καλησπέρα", "el", "articles"),
    ]
    assert [refusal.source[-5:] for refusal in problem.refused] == ["2.txt"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"folder": "../set/problem1"}, "inside the dataset"),
        ({"folder": "..\\elsewhere"}, "inside the dataset"),
        ({"folder": "/problem1"}, "inside the dataset"),
        ({"folder": "C:problem1"}, "inside the dataset"),
        ({"folder": "."}, "inside the dataset"),
        ({"folder": "./truth/problem1"}, "where the truth is kept"),
        ({"folder": "problem1/"}, "listed twice"),
        ({"folder": "absent"}, "is no folder"),
        ({"folder": 7}, 'problem 2: expected "folder"'),
        ({"folder": "other", "language": "Elvish"}, "problem 2: 'Elvish' is not a language"),
    ],
)
def test_a_wrong_entry_is_explained(dataset, change, message):
    [entry] = json.loads((dataset / "info.json").read_text())
    (dataset / "info.json").write_text(json.dumps([entry, entry | change]))
    with pytest.raises(AuthclustError, match=message):
        load_problems(dataset)


def test_the_truth_must_cover_the_documents(dataset):
    [(problem, truth)] = load_labelled(dataset)
    assert truth == {"0.txt": 1, "1.txt": 1, "2.txt": 2}
    (dataset / "truth/problem1/clustering.json").write_text('[[{"document": "0.txt"}]]')
    with pytest.raises(AuthclustError, match=r"leaves out '1\.txt'"):
        load_truth(dataset, problem)


def test_a_sub_folder_is_an_author_and_a_language_is_a_problem(tmp_path):
    files = {
        "in/ann/1.txt": ENGLISH,
        "in/ann/old/2.txt": DUTCH,
        "in/3.txt": "?",
        "far/4.txt": ENGLISH,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "in/bob").symlink_to(tmp_path / "far")
    labelled = load_labelled(tmp_path / "in")
    assert {problem.language: truth for problem, truth in labelled} == {
        "en": {"ann/1.txt": "ann", "bob/4.txt": "bob"},
        "nl": {"ann/old/2.txt": "ann"},
    }
    assert [refusal.source[-5:] for refusal in labelled[0][0].refused] == ["3.txt"]


def test_a_table_names_its_authors_in_a_column(tmp_path):
    rows = [("a", 0), ("b", "0"), ("c", " ann "), ("d", None), ("a", "bob")]
    table = tmp_path / "posts.jsonl"
    table.write_text("\n".join(json.dumps({"id": i, "User": u, "text": ENGLISH}) for i, u in rows))
    [(problem, truth)] = load_labelled(table, by="User")
    assert truth == {"a": "0", "b": "0", "c": "ann"}
    assert [refusal.cause for refusal in problem.refused] == [
        "it has no author",
        "the id 'a' is already taken",
    ]
    with pytest.raises(AuthclustError, match="a table with the column 'author'"):
        load_labelled(table)
