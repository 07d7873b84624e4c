"""Requests made from the OpenAPI description, valid and not, against the real service."""

import subprocess
import sys

from tests.service.corpus import KEY, engine_spec, fill
from tests.service.process import Service


def test_no_request_gets_a_5xx_and_every_answer_fits_its_schema(tmp_path):
    store = fill(str(tmp_path / "store"))
    with Service("--store", store, "--engine", engine_spec(tmp_path), "--to", "en", key=KEY) as service:
        done = subprocess.run(
            [
                *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
                *("run", f"{service.url}/openapi.json", "--header", f"Authorization: Bearer {KEY}"),
                *("--seed", "1", "--max-examples", "25", "--phases", "examples,coverage,fuzzing", "--mode", "all"),
                *("--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"),
                *("--generation-database", "none", "--suppress-health-check", "all", "--no-color"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:] + service.log[-3000:]
        metrics = service.client.get("/metrics").text
    assert 'status="5' not in metrics
    for route in ("/v1/retrieve", "/v1/translate", "/v1/compare", "/v1/entries", "/translate"):
        assert f'route="{route}",status="200"' in metrics
        assert f'route="{route}",status="4' in metrics
