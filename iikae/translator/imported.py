"""The user's own function or Engine, named as `MODULE:NAME` or `FILE.py:NAME`."""

import sys
from collections.abc import Sequence
from functools import reduce
from importlib import import_module
from pathlib import Path

from iikae.errors import EngineError, IikaeError, UsageError
from iikae.translator.engine import Engine, FunctionEngine, Output, Task
from iikae.translator.engine_options import EngineOptions


class _ImportedFunction(FunctionEngine):
    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        try:
            return super().translate(texts, task)
        except IikaeError:
            raise
        except Exception as error:  # As the engine's fault, so that what is stored is still answered.
            raise EngineError(f"{self.name}, given a list of sentences, raised {_described(error)}") from error


def imported_engine(where: str, options: EngineOptions) -> Engine:
    module, _, name = where.strip().rpartition(":")
    if not module or not name:
        raise UsageError("python: needs a module and a name in it, as in python:my_engine:translate")
    try:
        found = _imported(module, name)
        if isinstance(found, type) and issubclass(found, Engine):
            found = found()
    except IikaeError:
        raise
    except Exception as error:
        raise EngineError(f"cannot load python:{where}: {_described(error)}") from error
    if isinstance(found, Engine):
        return found
    if isinstance(found, type) or not callable(found):
        raise UsageError(f"python:{where} is a {type(found).__name__}, not a function or an Engine")
    engine = _ImportedFunction(found)
    engine.name, engine.batch_size = f"python:{where}", options.batch_size or engine.batch_size
    return engine


def _imported(module: str, name: str) -> object:
    file = Path(module)
    folder, module = (file.parent, file.stem) if file.suffix == ".py" else (Path(), module)
    # Last on the path, so that no file there can stand in for an installed package.
    if (place := str(folder.resolve())) not in sys.path:
        sys.path.append(place)
    loaded = import_module(module)
    if file.suffix == ".py" and Path(loaded.__file__ or "").resolve() != file.resolve():
        raise UsageError(f"another module is already called {module}; rename {file}")
    return reduce(getattr, name.split("."), loaded)


def _described(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]
