"""Rebuild the shipped model for groups: `python -m authclust.training.groups FOLDER`."""

import argparse
import sys
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from authclust.core.errors import AuthclustError
from authclust.linking.groups.version import SHIPPED
from authclust.training.groups.cases import cases, split
from authclust.training.groups.training import examples, fit
from authclust.training.sampling import Sampler
from authclust.training.sources import load_sources

_HELD_OUT_SCALE = 0.25


def main() -> None:
    parser = argparse.ArgumentParser("python -m authclust.training.groups", description=__doc__)
    parser.add_argument("folder", type=Path, help="the labelled corpora")
    parser.add_argument("-o", "--output", type=Path, default=Path(str(SHIPPED)))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        halves = split(load_sources(arguments.folder))
    except AuthclustError as error:
        sys.exit(str(error))
    with threadpool_limits(1):
        fitting, held_out = (
            [
                example
                for case in cases(own, Sampler(np.random.default_rng(arguments.seed)), scale=scale)
                for example in examples(case)
            ]
            for own, scale in zip(halves, (1, _HELD_OUT_SCALE), strict=True)
        )
        model = fit(fitting, held_out, np.random.default_rng(arguments.seed))
    arguments.output.write_text(model.to_json(), "utf-8")
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
