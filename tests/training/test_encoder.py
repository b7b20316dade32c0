"""Training the style encoder."""

import numpy as np
import pytest
from scipy import optimize, special

from authclust.linking import models
from authclust.linking.style.encoder import Encoder, shipped_encoder
from authclust.linking.style.families import Sequences
from authclust.linking.style.tokens import tokenise
from tests.linking.made_up import voiced
from training.encoder import loss_gradient, train_encoder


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
        return train_encoder(pools, seed=0, steps=steps, size=2000, dimensions=16)

    encoder = trained(60)
    assert nearest_is_the_author(encoder) > nearest_is_the_author(trained(0)) + 0.15
    encoder.save(tmp_path / "encoder")
    assert np.array_equal(Encoder.load(tmp_path / "encoder").weights, trained(60).weights)


def test_the_gradient_is_that_of_the_loss():
    start, origins = np.random.default_rng(0).normal(size=(10, 3)), np.repeat([0, 1], [6, 4])

    def loss(values):
        units = values.reshape(10, 3) / np.linalg.norm(values.reshape(10, 3), axis=1)[:, None]
        rivals = (origins[:, None] == origins) & ~np.eye(10, dtype=bool)
        logits = special.log_softmax(np.where(rivals, 14 * units @ units.T, -np.inf), axis=1)
        return -logits[np.arange(10), np.arange(10) ^ 1].sum()

    expected = optimize.approx_fprime(start.ravel(), loss)
    assert loss_gradient(start, origins).ravel() == pytest.approx(expected, abs=1e-3)


def test_the_shipped_encoder_is_small_and_knows_english_best():
    assert (models.folder / models.ENCODER).stat().st_size < 24_000_000
    texts = ["I think that we should wait until they have answered.", "Νομίζω ότι πρέπει να πάμε."]
    _, (english, greek) = shipped_encoder().encode(Sequences(tokenise(texts)))
    assert english > 0.9 > 0.5 > greek
