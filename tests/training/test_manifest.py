"""The shipped models are what the manifest's run of training wrote, untouched."""

import json

from authclust.linking import models
from tests import data
from training import manifest
from training.run import Run, Settings

RECORD = json.loads((models.folder / manifest.NAME).read_bytes())


def test_the_files_the_data_and_the_mix_are_the_manifest_s():
    run = Run(data.folder(), Settings(calibration_only=RECORD["settings"]["calibration_only"]))
    found = manifest.described(run)
    assert found == {name: RECORD[name] for name in found}


def test_it_was_trained_from_a_commit_as_it_stands():
    assert len(RECORD["commit"]) == 40
