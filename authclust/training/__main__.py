"""Rebuild the shipped model: `python -m authclust.training FOLDER`."""

import argparse
import sys
from pathlib import Path

from authclust.core.errors import AuthclustError
from authclust.linking.style import SHIPPED
from authclust.training.rebuilding import fitted, prepared
from authclust.training.sources import load_sources


def main() -> None:
    parser = argparse.ArgumentParser("python -m authclust.training", description=__doc__)
    parser.add_argument("folder", type=Path, help="the labelled corpora: see docs/style.md")
    parser.add_argument("-o", "--output", type=Path, default=Path(str(SHIPPED)))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        sources = load_sources(arguments.folder)
    except AuthclustError as error:
        sys.exit(str(error))
    model = fitted(prepared(sources, seed=arguments.seed), seed=arguments.seed)
    arguments.output.write_text(model.to_json(), "utf-8")
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
