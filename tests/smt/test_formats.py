"""A model of every released format still opens and translates. Each archive was trained by that release."""

import shutil
from pathlib import Path

import pytest

from iikae.smt.loading import load_model


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).with_name("formats").glob("*.zip")), ids=lambda path: path.stem
)
def test_a_released_model_translates_as_it_did(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    results = load_model(tmp_path).translate(["Ana sees the new house again.", "She finds the box here."])
    assert [result.text for result in results] == ["Ana ve la casa nueva otra vez.", "Ella encuentra la caja aquí."]
