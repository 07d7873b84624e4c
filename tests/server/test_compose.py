"""docker-compose.yml, as Docker Compose reads it. No container is run."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.installs import NotAvailableError, conda_prefix, skip_unless_ci
from tests.server.relay import Relay

ROOT = Path(__file__).parents[2]
SECRETS = dict.fromkeys(re.findall(r"^(\w+)=$", (ROOT / ".env.example").read_text(), re.MULTILINE), 'made "up" \\ here')


@pytest.fixture(scope="module")
def config():
    try:
        program = next(path for path in conda_prefix("docker-compose=5.5.1").rglob("docker-compose") if path.is_file())
    except NotAvailableError as error:
        skip_unless_ci(error)

    def read(env_file=".env.example", **variables):
        command = [program, "--env-file", env_file, "config", "--format", "json"]
        return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)

    return read


def test_no_secret_has_a_default(config):
    assert len(SECRETS) == 5
    for missing in SECRETS:
        done = config(**{name: value for name, value in SECRETS.items() if name != missing})
        assert done.returncode and f"set {missing} in .env" in done.stderr


def test_the_stack_is_secured_checked_and_kept(config):
    services = json.loads(config(**SECRETS).stdout)["services"]
    for name in ("elasticsearch", "kibana", "iikae"):
        assert [port["host_ip"] for port in services[name]["ports"]] == ["127.0.0.1"]
        assert services[name]["healthcheck"]["test"]
    assert services["elasticsearch"]["environment"]["xpack.security.enabled"] == "true"
    assert [volume["type"] for volume in services["elasticsearch"]["volumes"]] == ["volume"]
    assert services["iikae"]["command"] == ["serve"]
    logging = json.loads(config(**SECRETS, SERVE_OPTIONS="--log-hits").stdout)
    assert logging["services"]["iikae"]["command"] == ["serve", "--log-hits"]
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "iikae").rglob("*.py"))
    assert [name for name in services["iikae"]["environment"] if f'"{name}"' not in source] == []


def test_every_engine_gets_its_key_and_model_from_the_env_file(config, tmp_path):
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "iikae" / "translator").rglob("*.py"))
    names = {*re.findall(r'key_variable = "(\w+)"', source), "OPENAI_MODEL"}
    assert len(names) >= 4 and all(f"#{name}=" in (ROOT / ".env.example").read_text() for name in names)
    (tmp_path / "env").write_text("".join(f"{name}=my-{name}\n" for name in names))
    given = json.loads(config(tmp_path / "env", **SECRETS).stdout)["services"]["iikae"]["environment"]
    assert {name: given[name] for name in names} == {name: f"my-{name}" for name in names}
    unset = json.loads(config(**SECRETS).stdout)["services"]["iikae"]["environment"]
    assert not any(unset.get(name) for name in names)


def test_the_set_up_script_sends_any_password_whole(config):
    if not shutil.which("curl"):
        skip_unless_ci(NotAvailableError("curl is needed to run the set-up script"))
    users = json.loads(config(**SECRETS).stdout)["services"]["users"]
    with Relay() as server:
        server.handle = lambda request: (200, {})
        script = [part.replace("$$", "$") for part in users["entrypoint"]]
        subprocess.run(
            script, env={**users["environment"], "SERVER": server.url, "PATH": os.environ["PATH"]}, check=True
        )
    sent = {request.path.removeprefix("/_security/"): json.loads(request.body) for request in server.requests}
    assert sent["user/kibana_system/_password"] == {"password": SECRETS["KIBANA_PASSWORD"]}
    assert sent["user/iikae"] == {"password": SECRETS["SERVICE_PASSWORD"], "roles": ["iikae"]}
    assert "corpus-iikae-*" in sent["role/iikae"]["indices"][0]["names"]
