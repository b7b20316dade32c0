"""Rebuild the shipped model: `python -m authclust.fitting FOLDER`."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from authclust.errors import AuthclustError
from authclust.fitting.draws import Dealer
from authclust.fitting.examples import Example, example, survey
from authclust.fitting.recipe import Draw, draws
from authclust.fitting.sources import load_sources
from authclust.fitting.training import fit
from authclust.linking.style import SHIPPED


def main() -> None:
    parser = argparse.ArgumentParser("python -m authclust.fitting", description=__doc__)
    parser.add_argument("folder", type=Path, help="the labelled corpora: see docs/style.md")
    parser.add_argument("-o", "--output", type=Path, default=Path(str(SHIPPED)))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        sources = load_sources(arguments.folder)
    except AuthclustError as error:
        sys.exit(str(error))
    drawn = draws(sources, Dealer(np.random.default_rng(arguments.seed)))
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        model = fit([ready for _, ready in prepared(drawn)], np.random.default_rng(arguments.seed))
    arguments.output.write_text(model.to_json(), "utf-8")
    print(f"Wrote {arguments.output}")


def prepared(drawn: Iterable[Draw]) -> Iterator[tuple[Draw, Example]]:
    random = np.random.default_rng(0)
    for draw in drawn:
        if surveyed := survey(draw.corpus):
            yield draw, example(*surveyed, draw.weight, random)


if __name__ == "__main__":
    main()
