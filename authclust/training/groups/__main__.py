"""Rebuild the shipped model for groups: `python -m authclust.training.groups FOLDER`."""

import argparse
import sys
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from authclust.core.errors import AuthclustError
from authclust.linking.groups import SHIPPED
from authclust.training.groups.cases import cases
from authclust.training.groups.training import examples, fit
from authclust.training.sampling import Sampler
from authclust.training.sources import load_sources


def main() -> None:
    parser = argparse.ArgumentParser("python -m authclust.training.groups", description=__doc__)
    parser.add_argument("folder", type=Path, help="the labelled corpora: see docs/groups.md")
    parser.add_argument("-o", "--output", type=Path, default=Path(str(SHIPPED)))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random = np.random.default_rng(arguments.seed)
    try:
        drawn = cases(load_sources(arguments.folder), Sampler(random))
    except AuthclustError as error:
        sys.exit(str(error))
    with threadpool_limits(1):
        model = fit([example for case in drawn for example in examples(case)], random)
    arguments.output.write_text(model.to_json(), "utf-8")
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
