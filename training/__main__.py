"""Train every shipped model from random weights: `python -m training FOLDER`."""

import argparse
import json
import sys
from pathlib import Path

from authclust.core.errors import AuthclustError
from authclust.linking import models
from training import manifest
from training.run import Run, Settings
from training.sources import check_folder


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("folder", type=Path, help="the labelled corpora: see docs/evaluation.md")
    parser.add_argument(
        "-o", "--output", type=Path, default=models.folder, help="the folder to write the models to"
    )
    parser.add_argument("--seed", type=int, default=Settings.seed)
    parser.add_argument(
        "--keep", type=Path, help="a folder that keeps each stage's result, to go on from later"
    )
    parser.add_argument(
        "--calibration-only",
        action="store_true",
        help="keep the shipped encoder, ranking rounds and group models, and fit only the rest",
    )
    arguments = parser.parse_args()
    settings = Settings(seed=arguments.seed, calibration_only=arguments.calibration_only)
    run, commit = Run(arguments.folder, settings, arguments.keep), manifest.commit()
    try:
        check_folder(arguments.folder)
        figures = run.train(arguments.output)
    except AuthclustError as error:
        sys.exit(str(error))
    record = {"commit": commit, "versions": manifest.versions(), **manifest.described(run)}
    record["left out"] = figures
    (arguments.output / manifest.NAME).write_text(json.dumps(record, indent=1) + "\n", "utf-8")
    print(f"Wrote the models and {manifest.NAME} in {arguments.output}.")


if __name__ == "__main__":
    main()
