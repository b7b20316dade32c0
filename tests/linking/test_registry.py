"""Every registered method keeps the whole protocol, and nothing else passes for a method."""

import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest

from authclust import AuthclustWarning, Explanation, UsageError
from authclust.graph.head import Head
from authclust.graph.queries import EDGE_TYPES
from authclust.linking import registry
from authclust.linking.method import ScoredTexts
from authclust.linking.pairs import grid
from authclust.linking.spec import MethodOptions
from authclust.state import methods, sections
from tests.corpora import written
from tests.linking.made_up import text_of

TEXTS = [text_of(written(number % 5, number, 80)) for number in range(20)]


@pytest.mark.parametrize("spec", registry.SPECS.values(), ids=registry.METHODS)
def test_any_pair_gets_the_score_of_a_full_link_and_an_explanation(spec):
    method = spec.build(MethodOptions())
    whole, thin = (method.link(TEXTS, neighbours=count) for count in (None, 1))
    rows, columns = np.array([7, 2, 19]), np.arange(20)[::-1]
    expected = grid(whole.pairs, rows, columns)
    assert np.isfinite(expected).sum() == 3 * 19 > len(thin.pairs)
    np.testing.assert_allclose(method.score_pairs(thin, rows, columns), expected, atol=1e-5)

    pair = ScoredTexts(rows[:2], (TEXTS[7], TEXTS[2]), ("a", "b"), expected[0, 17])
    assert method.explain(thin, pair).record
    assert spec.evidence_field in {field.name for field in fields(Explanation)}


def test_an_unknown_method_is_an_error():
    with pytest.raises(UsageError, match="no method 'zeta'"):
        methods.build(Head(name=""), "zeta")
    assert not registry.gives_probabilities("zeta")


def test_a_run_of_hours_is_announced_for_the_methods_that_compare_all_pairs(recwarn):
    for name, documents in (("style", 10**6), ("spatium", 50_000), ("spatium", 10**6)):
        sections._warn_if_slow(name, documents)
    [said] = [str(one.message) for one in recwarn if one.category is AuthclustWarning]
    assert "1,000,000 texts" in said and "hours" in said and "--methods style" in said


def test_the_graph_has_a_type_of_link_for_each_method():
    assert (*EDGE_TYPES, "delta") == registry.METHODS


def test_reading_the_registry_imports_nothing_heavy():
    code = "import sys, authclust.linking.registry; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "scipy", "pydantic", "numba"} & {*loaded.stdout.split()}
