"""Every variant of both papers' methods on both PAN training sets, as Markdown tables.

python -m tests.benchmarks.variants [--pipeline en_core_web_sm] [--write docs/evaluation.md]
"""

import argparse
import re
from pathlib import Path

from authclust import research
from authclust.research import BetaSettings, SpatiumSettings
from tests import data

SUITES = ("pan16-train", "pan17-train")

# Each table's first row is the one that the others are compared with.
TABLES = {
    "spatium": [
        {},
        {"ranking": "paper"},
        {"terms": 50},
        {"terms": 300},
        {"min_count": 1},
        {"threshold": 1.0},
        {"threshold": 1.5},
        {"threshold": 2.5},
        {"indications": 1},
        {"tests": "rows-and-columns"},
        {"distance": "canberra"},
        {"distance": "cosine"},
        {"topical_below": 0.2},
        {"names": "skip"},
        {"preset": "2017"},
        {"preset": "2017", "ranking": "paper"},
    ],
    "beta-compact": [
        {},
        {"ranking": "paper"},
        {"clustering": "connected"},
        {"clustering": "strongly-compact"},
        {"similarity": "jaccard"},
        {"similarity": "cosine"},
        {"weighting": "frequency"},
        {"weighting": "tf-idf"},
        {"weighting": "frequency", "similarity": "cosine"},
        {"weighting": "tf-idf", "similarity": "cosine"},
        {"features": "characters"},
        {"features": "words"},
        {"features": "lemmas"},
    ],
    "english": [{}, {"pipeline": True}, {"pipeline": True, "features": "tags", "n": 2}],
}


def measure(problems, table, given, pipeline):
    fields = {key: value for key, value in given.items() if key != "pipeline"}
    settings = (SpatiumSettings if table == "spatium" else BetaSettings)(**fields)
    scores = []
    for problem, truth in problems:
        if table != "english" or problem.language == "en":
            found = research.solve(problem, settings, pipeline=given.get("pipeline") and pipeline)
            scores.append(
                research.evaluate(problem, truth, scores=found.scores, clusters=found.clusters)
            )
    return scores


def cells(usual, scores):
    comparison = research.compare_scores(usual, scores)
    return [
        f"{change.second:.3f}" + (" ↑" if change.low > 0 else " ↓" if change.high < 0 else "")
        for change in (comparison.f, comparison.map)
    ]


def markdown(table, suites, pipeline):
    rows = [["Setting", "2016 F", "2016 MAP", "2017 F", "2017 MAP"], ["---"] * 5]
    usual = None
    for given in TABLES[table]:
        found = [measure(problems, table, given, pipeline) for problems in suites]
        usual = usual or found
        name = ", ".join(
            "trained pipeline" if key == "pipeline" else f"`{key}={value}`"
            for key, value in given.items()
        )
        figures = [cell for pair in zip(usual, found, strict=True) for cell in cells(*pair)]
        rows.append([name or "default", *figures])
    alone = [f"{research.mean_scores(scores).singletons_f:.3f}" for scores in usual]
    rows.append(["every text alone", alone[0], "", alone[1], ""])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pipeline", help="a trained English pipeline, for the last table")
    parser.add_argument("--write", type=Path, help="the page whose tables are replaced")
    options = parser.parse_args()
    suites = [research.load_labelled(data.suite(name)) for name in SUITES]
    for table in TABLES:
        if table == "english" and not options.pipeline:
            print("The table of tags and trained lemmas is skipped: no --pipeline was named.")
            continue
        text = markdown(table, suites, options.pipeline)
        print(f"{table}\n\n{text}")
        if options.write:
            page = options.write.read_text("utf-8")
            page = re.sub(rf"(<!-- {table} -->\n)(\|.*\n)*", rf"\g<1>{text}", page)
            options.write.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
