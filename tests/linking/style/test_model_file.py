"""The model's file."""

import json
import re

import pytest

from authclust import AuthclustError
from authclust.linking import models
from authclust.linking.style import FEATURES, Model
from authclust.linking.style.features import FEATURE_NAMES

TEXT = (models.folder / models.STYLE).read_text("utf-8")


def changed(change):
    content = json.loads(TEXT)
    change(content, content["rounds"][0][0])
    return json.dumps(content)


def test_round_trip():
    assert Model.from_json("\ufeff" + TEXT).to_json() == TEXT


def test_the_model_is_small_and_holds_no_words():
    assert len(TEXT) < 500_000
    strings = {"format", "authclust style model", "features", "rounds", "low", "high", "layers"}
    strings |= {"inputs", "encoder_weight", "calibration", "weights", "bounds", "cut"}
    found = set(re.findall(r'"([^"]*)"', TEXT))
    packed = {layer[0] for own in json.loads(TEXT)["rounds"] for n in own for layer in n["layers"]}
    assert found - packed == strings | set(FEATURE_NAMES)


DAMAGED = {
    "empty": "",
    "a list": "[]",
    "cut short": TEXT[:5000],
    "deeply nested": "[" * 100_000,
    "another format": changed(lambda model, _: model.update(format="other")),
    "no rounds": changed(lambda model, _: model.update(rounds=[])),
    "endless rounds": changed(lambda model, first: model.update(rounds=[[first]] * 9)),
    "an empty round": changed(lambda model, _: model.update(rounds=[[]])),
    "an unknown input": changed(lambda model, _: model["inputs"].__setitem__(0, "other")),
    "weights cut short": changed(lambda _, first: first["layers"][0].__setitem__(0, "AAAA")),
    "impossible bounds": changed(lambda model, _: model["calibration"].update(bounds=[2, 1])),
    "no cut": changed(lambda model, _: model.update(cut=[])),
    "a bound missing": changed(lambda _, first: first["low"].pop()),
    "a layer missing": changed(lambda _, first: first["layers"].pop()),
    "not a number": changed(lambda _, first: first["high"].__setitem__(0, float("nan"))),
    "a huge number": changed(lambda _, first: first["high"].__setitem__(0, 10**400)),
    "a word": changed(lambda _, first: first["layers"][0][1].__setitem__(0, "word")),
}


@pytest.mark.parametrize("fault", DAMAGED)
def test_a_damaged_file_is_refused(fault):
    with pytest.raises(AuthclustError, match="not a style model, or it is damaged"):
        Model.from_json(DAMAGED[fault])


def test_a_model_for_other_features_is_refused():
    with pytest.raises(AuthclustError, match="calibrate` again"):
        Model.from_json(changed(lambda model, _: model.update(features=FEATURES + 1)))
