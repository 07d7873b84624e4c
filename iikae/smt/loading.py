"""Opens a model of either kind."""

import os
from pathlib import Path

from iikae.smt import folder, moses_import
from iikae.smt.model import Model


def load_model(location: str | os.PathLike[str]) -> Model:
    """From the folder of `iikae smt train`, or a moses.ini, or the folder that holds one."""
    path = Path(location)
    if path.is_dir() and not (path / folder.MANIFEST).exists() and (path / "moses.ini").exists():
        path /= "moses.ini"
    return moses_import.load(path) if path.is_file() else folder.load(path)
