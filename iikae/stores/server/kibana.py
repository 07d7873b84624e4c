"""Installs the data views, saved searches and dashboard of one store in Kibana."""

import json
import ssl
from contextlib import closing
from typing import Any

import httpx

from iikae.errors import IikaeError, StoreError, UsageError
from iikae.mappings import load_mapping
from iikae.stores.server.address import CREDENTIALS, authorization, ca_certs, timeout_seconds
from iikae.stores.server.hits import ServerHits
from iikae.stores.server.store import ServerStore


def saved_objects(store: ServerStore) -> str:
    """NDJSON, as Kibana's import takes it."""
    return "".join(json.dumps(_filled(each, store.address.name)) + "\n" for each in load_mapping("kibana"))


def _filled(value: Any, name: str) -> Any:
    """With the store's name in place, and each `...JSON` attribute as the string that Kibana wants."""
    if isinstance(value, dict):
        filled = {key: _filled(item, name) for key, item in value.items()}
        return {key: json.dumps(item) if key.endswith("JSON") else item for key, item in filled.items()}
    if isinstance(value, list):
        return [_filled(item, name) for item in value]
    return value.replace("STORE", name) if isinstance(value, str) else value


def install(store: ServerStore, kibana: str) -> str:
    """Import the objects, in place of earlier copies. Returns the dashboard's address."""
    base = _checked(kibana)
    if not store.exists():
        raise StoreError(f"there is no store at {store.location}; check --store, or make one with: iikae index")
    with closing(ServerHits(store.address)) as hits:  # Panels show errors until the index is there.
        hits.prepare()
    try:
        response = httpx.post(
            f"{base}/api/saved_objects/_import?overwrite=true",
            headers={"kbn-xsrf": "true", **authorization()},
            files={"file": ("iikae.ndjson", saved_objects(store).encode(), "application/ndjson")},
            verify=ssl.create_default_context(cafile=ca_certs()) if ca_certs() else True,
            timeout=timeout_seconds(),
            trust_env=False,
        )
    except httpx.HTTPError as error:
        raise IikaeError(f"Kibana at {base} cannot be reached ({type(error).__name__}); check that it runs") from None
    if problem := _problem(response):
        raise IikaeError(f"Kibana at {base} did not import everything: {problem}")
    # An id that another space has taken is replaced by a new one.
    dashboard = f"iikae-{store.address.name}-dashboard"
    new_ids = {each.get("id"): each.get("destinationId") for each in response.json().get("successResults", ())}
    return f"{base}/app/dashboards#/view/{new_ids.get(dashboard) or dashboard}"


def _checked(kibana: str) -> str:
    if "@" in kibana:
        raise UsageError(f"Kibana's URL must not hold credentials; set {CREDENTIALS}")
    try:
        url = httpx.URL(kibana)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.query:
        raise UsageError("Kibana's URL is written http(s)://host:port, with /s/SPACE after it for a space")
    return str(url.copy_with(fragment=None)).partition("/app/")[0].rstrip("/")  # As copied from a browser, too.


def _problem(response: httpx.Response) -> str | None:
    """Kibana reports objects that it refused with status 200."""
    if response.status_code == 401:
        return f"it wants other credentials; set {CREDENTIALS}"
    try:
        answer = dict(response.json())
    except (ValueError, TypeError):
        return f"HTTP {response.status_code}, and not Kibana's answer; check the URL"
    if response.is_success and answer.get("success") is True:
        return None
    refused = [f"{each.get('id')} ({each.get('error', {}).get('type')})" for each in answer.get("errors", ())]
    return ", ".join(refused) or " ".join(f"HTTP {response.status_code} {answer.get('message', '')}".split())[:300]
