"""A model on disk: a JSON manifest that names a folder of NumPy arrays. Replacing the manifest is the commit."""

import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar, get_type_hints
from zlib import crc32

import numpy as np

from iikae.errors import EngineError, needs_extra
from iikae.smt.arrays import Array, Ragged, Vocabulary
from iikae.smt.corpus import Languages
from iikae.smt.decoder import Beam
from iikae.smt.features import features_name, parse_features, tag_feature
from iikae.smt.igtree import IGTree
from iikae.smt.language_model import LanguageModel, Ngrams
from iikae.smt.model import Context, Model, Tables
from iikae.smt.parsing import Parser
from iikae.smt.phrases import PhraseTable
from iikae.smt.similarity import ORDERS, GramIndex, Origins

FORMAT = 1
MANIFEST = "model.json"

_KIND = "iikae phrase-based model"
_LOCK = ".training.lock"
_ARRAYS = re.compile(r"arrays-[0-9a-f]{32}")

Part = TypeVar("Part")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold the folder for one training run. It must be new, empty or a model's, so that nothing else is lost."""
    with needs_extra("smt"):
        import portalocker

    if folder.exists() and not folder.is_dir():
        raise EngineError(f"{folder} is a file; a model needs a folder")
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / MANIFEST).exists():
        _manifest(folder)
    elif any(path.name != _LOCK and not _ARRAYS.fullmatch(path.name) for path in folder.iterdir()):
        raise EngineError(f"{folder} holds other files; name a new or empty folder for the model")
    with open(folder / _LOCK, "a") as lock:
        try:
            portalocker.lock(lock, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.LockException as error:
            raise EngineError(f"another run is training {folder}") from error
        try:
            yield
        finally:
            if is_new and [path.name for path in folder.iterdir()] == [_LOCK]:
                shutil.rmtree(folder, ignore_errors=True)


def save(model: Model, folder: Path, training: Mapping[str, object]) -> None:
    """Into a folder that is `claimed`. `training` is kept for people to read."""
    tables, context = model.tables, model.context
    parts = {
        "source_words": _packed(tables.source_words),
        "target_words": _packed(tables.target_words),
        "phrases": tables.phrases,
        "ngrams": tables.ngrams,
        "language_model": tables.language_model,
        "origins": context.origins,
        "tree": context.tree,
        **{f"index{order}": index for order, index in context.indexes.items()},
    }
    arrays = folder / f"arrays-{uuid.uuid4().hex}"
    arrays.mkdir()
    try:
        checksums = {}
        for name, array in (each for part in parts.items() for each in _flattened(*part)):
            with open(arrays / f"{name}.npy", "wb") as file:
                np.save(file, array, allow_pickle=False)
                file.flush()
                os.fsync(file.fileno())
            checksums[name] = _checksum(array)
        manifest = {
            "kind": _KIND,
            "format": FORMAT,
            "languages": asdict(model.languages),
            "features": features_name(context.features),
            "parser": context.parser and context.parser.name,
            "weights": dict(zip(model.feature_names, model.weights.tolist(), strict=True)),
            "beam": asdict(model.beam),
            "training": training,
            "score_names": tables.score_names,
            "max_phrase_length": tables.max_length,
            "arrays": arrays.name,
            "checksums": checksums,
        }
        with open(arrays / MANIFEST, "w", encoding="utf-8") as text:
            json.dump(manifest, text, indent=2)
            text.flush()
            os.fsync(text.fileno())
    except BaseException:
        shutil.rmtree(arrays, ignore_errors=True)
        raise
    os.replace(arrays / MANIFEST, folder / MANIFEST)
    for stale in folder.iterdir():
        if stale != arrays and _ARRAYS.fullmatch(stale.name):
            shutil.rmtree(stale, ignore_errors=True)


def load(folder: Path) -> Model:
    while True:
        manifest = _manifest(folder)
        if manifest.get("format") != FORMAT:
            raise EngineError(f"{folder} has format {manifest.get('format')}, and this iikae reads {FORMAT}; retrain")
        try:
            return _model(folder, manifest)
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            if _manifest(folder) == manifest:  # Otherwise a run has just replaced the model.
                raise EngineError(f"the model in {folder} is damaged ({error}); train it again") from error


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError) as error:
        raise EngineError(f"there is no model in {folder}; make one with `iikae smt train`") from error
    except ValueError:
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("kind") != _KIND:
        raise EngineError(f"{folder / MANIFEST} is damaged, or is not iikae's")
    return manifest


def _model(folder: Path, manifest: dict[str, Any]) -> Model:
    def array(name: str) -> Array:
        # Mapped copy-on-write, since numba would compile everything again for read-only arrays.
        found = np.asarray(np.load(folder / manifest["arrays"] / f"{name}.npy", "c", allow_pickle=False))
        if _checksum(found) != manifest["checksums"][name]:  # Compiled code trusts every index in them.
            raise ValueError(f"{name}.npy has changed")
        return found

    def part(name: str, kind: type[Part]) -> Part:
        fields = get_type_hints(kind).items()
        return kind(
            *(part(f"{name}.{key}", hint) if hint is Ragged else array(f"{name}.{key}") for key, hint in fields)
        )

    source, target = (Vocabulary(bytes(array(name)).decode().split("\n")) for name in ("source_words", "target_words"))
    tables = Tables(
        source,
        target,
        part("phrases", PhraseTable),
        tuple(manifest["score_names"]),
        int(manifest["max_phrase_length"]),
        part("ngrams", Ngrams),
        part("language_model", LanguageModel),
    )
    features = parse_features(manifest["features"])
    orders = {order for feature in features for order in ORDERS.get(feature.kind, ())}
    context = Context(
        features,
        part("origins", Origins) if orders else None,
        {order: part(f"index{order}", GramIndex) for order in orders},
        part("tree", IGTree) if tag_feature(features) else None,
        Parser(os.environ.get("IIKAE_PARSER") or manifest["parser"]) if manifest["parser"] else None,
    )
    weights = np.array(list(manifest["weights"].values()), np.float64)
    model = Model(Languages(**manifest["languages"]), tables, context, weights, Beam(**manifest["beam"]))
    if list(manifest["weights"]) != model.feature_names or not np.isfinite(weights).all():
        raise ValueError("the weights do not fit the features")
    return model


def _packed(vocabulary: Vocabulary) -> Array:
    return np.frombuffer("\n".join(vocabulary.words).encode(), np.uint8)


def _checksum(array: Array) -> int:
    return crc32(np.ascontiguousarray(array).data)


def _flattened(name: str, part: Any) -> Iterator[tuple[str, Array]]:
    if isinstance(part, np.ndarray):
        yield name, part
    elif part is not None:
        for key, value in part._asdict().items():
            yield from _flattened(f"{name}.{key}", value)
