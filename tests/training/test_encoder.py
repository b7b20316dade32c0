"""Training the style encoder."""

import numpy as np

from authclust.linking.style.encoder import WEIGHTS, Encoder, shipped_encoder
from authclust.linking.style.families import Sequences
from authclust.linking.style.tokens import tokenise
from authclust.training.encoder import train_encoder
from authclust.training.episodes import Episode
from authclust.training.rebuilding import fitted, prepared
from tests.linking.made_up import voiced


def pool(authors, texts=4):
    return [[voiced(author, at, 2) for at in range(texts)] for author in authors]


def nearest_is_the_author(encoder):
    texts = [text for own in pool(range(500, 540), 2) for text in own]
    vectors, _ = encoder.encode(Sequences(tokenise(texts)))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.mean((vectors @ vectors.T - 2 * np.eye(80)).argmax(axis=1) == np.arange(80) ^ 1)


def test_seeded_training_repeats_itself_and_carries_over_to_other_authors(tmp_path):
    def trained(steps):
        pools = {"one": pool(range(120)), "other": pool(range(120, 200))}
        return train_encoder(pools, steps=steps, size=2000, dimensions=16)

    encoder = trained(60)
    assert nearest_is_the_author(encoder) > nearest_is_the_author(trained(0)) + 0.15
    encoder.save(tmp_path / "encoder")
    assert np.array_equal(Encoder.load(tmp_path / "encoder").weights, trained(60).weights)

    episodes = [Episode("made up", pool(range(at, at + 6)), 1, ()) for at in range(0, 18, 6)]
    model = fitted(prepared(episodes, encoder, jobs=1), seed=0, rows=2000, steps=20)
    assert model.uses_encoder


def test_the_shipped_encoder_is_small_and_knows_english_best():
    assert WEIGHTS.stat().st_size < 24_000_000
    texts = ["I think that we should wait until they have answered.", "Νομίζω ότι πρέπει να πάμε."]
    _, (english, greek) = shipped_encoder().encode(Sequences(tokenise(texts)))
    assert english > 0.9 > 0.5 > greek
