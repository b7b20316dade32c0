"""Write a small dataset in PAN's layout."""

import json

from authclust import Link
from authclust.outputs.export import Findings, write


def write_answers(folder, clusters, links):
    write(Findings(clusters, [Link(*link, False) for link in links], {}), folder, format="pan")


def write_dataset(folder, problems):
    """Each problem is a language, a genre and its (author, text) rows; ids are `0.txt`, …"""
    info = []
    for number, (language, genre, rows) in enumerate(problems, 1):
        name, authors = f"problem{number}", {}
        (folder / name).mkdir(parents=True)
        for at, (author, text) in enumerate(rows):
            (folder / name / f"{at}.txt").write_text(text, "utf-8")
            authors.setdefault(author, []).append(f"{at}.txt")
        write_answers(folder / "truth" / name, list(authors.values()), [])
        info.append({"language": language, "genre": genre, "folder": name})
    (folder / "info.json").write_text(json.dumps(info))
    return folder
