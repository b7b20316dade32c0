import json
import logging
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from authclust.state import cache


@pytest.fixture
def saved(name):
    store = cache.Cache(name)
    store.save("entry", ["about"], {"small": np.arange(3), "large": np.zeros(1 << 18)})
    assert store.load("entry")[0] == ["about"]
    yield cache.folder(name)
    cache.delete(name)


@pytest.mark.parametrize("other", [{}, {"format": cache.FORMAT + 1}], ids=["none", "newer"])
def test_an_entry_of_another_format_is_a_logged_miss(name, saved, other, caplog):
    manifest = json.loads((saved / "entry.json").read_text())
    del manifest["format"]
    (saved / "entry.json").write_text(json.dumps(manifest | other))
    with caplog.at_level(logging.INFO):
        assert cache.Cache(name).load("entry") is None
    assert "another format" in caplog.text


@pytest.mark.parametrize("suffix", ["json", "npz", "npy"])
def test_damage_is_a_miss_and_never_an_error(name, saved, suffix):
    [file], chance = saved.glob(f"*.{suffix}"), random.Random(0)
    whole = file.read_bytes()
    for size in (0, 5, len(whole) // 2):
        file.write_bytes(whole[:size])
        assert cache.Cache(name).load("entry") is None
    for _ in range(150):
        changed = bytearray(whole)
        changed[chance.randrange(min(len(whole), 300))] = chance.randrange(256)
        file.write_bytes(changed)
        found = cache.Cache(name).load("entry")
        assert found is None or found[1]["small"].tolist() == [0, 1, 2]


def test_a_value_is_computed_once_for_each_version(name):
    calls = []

    def ask(version):
        return cache.remembered(name, "slot", version, lambda: calls.append(version) or version)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, [1] * 8)) == [1] * 8
    assert (ask(2), ask(2), calls) == (2, 2, [1, 2])
    cache.delete(name)
    assert (ask(2), calls) == (2, [1, 2, 2])
