"""Rebuild the encoder and the scorer of `style`: `python -m authclust.training FOLDER`."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from authclust.core.errors import AuthclustError
from authclust.linking.style.encoder import WEIGHTS
from authclust.linking.style.version import SHIPPED
from authclust.training.episodes import episodes
from authclust.training.sampling import Sampler
from authclust.training.sources import load_encoder_sources, load_sources


def main() -> None:
    parser = argparse.ArgumentParser("python -m authclust.training", description=__doc__)
    parser.add_argument("folder", type=Path, help="the labelled corpora: see docs/evaluation.md")
    parser.add_argument(
        "-o", "--output", type=Path, default=WEIGHTS.parent, help="the folder to write both to"
    )
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not all(map(find_spec, ("jax", "optax", "joblib"))):
        sys.exit('Training needs JAX; run `pip install ".[fit]"` in the folder of authclust.')
    try:
        rebuild(arguments.folder, arguments.output, seed=arguments.seed)
    except AuthclustError as error:
        sys.exit(str(error))
    print(f"Wrote {WEIGHTS.name} and {SHIPPED.name} in {arguments.output}.")


def rebuild(folder: Path, output: Path, *, seed: int) -> None:
    from authclust.training.encoder import train_encoder
    from authclust.training.rebuilding import fitted, prepared

    sources = load_sources(folder)
    encoder = train_encoder(load_encoder_sources(folder), seed=seed)
    drawn = episodes(sources, Sampler(np.random.default_rng(seed)))
    model = fitted(prepared(drawn, encoder), seed=seed)
    output.mkdir(parents=True, exist_ok=True)
    encoder.save(output / WEIGHTS.name)
    (output / SHIPPED.name).write_text(model.to_json(), "utf-8")


if __name__ == "__main__":
    main()
