"""The Elasticsearch mappings and the Kibana objects, as data."""

import json
from importlib.resources import files
from typing import Any


def load_mapping(name: str) -> Any:
    """A fresh copy of `corpus`, `hits` or `kibana`."""
    return json.loads(files(__name__).joinpath(f"{name}.json").read_bytes())
