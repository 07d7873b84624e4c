"""The package works once it is installed, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import iikae

ROOT = Path(__file__).parent.parent
SHIPPED = ("iikae", "pyproject.toml", "README.md", ".gitignore")


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_public_name_exists():
    assert all(getattr(iikae, name).__name__ == name for name in iikae.__all__)
    with pytest.raises(AttributeError):
        iikae.Missing  # noqa: B018


def test_a_wheel_built_from_a_git_url_runs_elsewhere(tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(ROOT / "iikae", clone / "iikae", ignore=shutil.ignore_patterns("__pycache__"))
    for name in SHIPPED[1:]:
        shutil.copy(ROOT / name, clone)
    git = ("git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Test")):
        call(*git, *arguments)
    pip = (sys.executable, "-m", "pip")
    call(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, f"git+{clone.as_uri()}")
    [wheel] = tmp_path.glob("*.whl")
    sources = {path.relative_to(clone).as_posix() for path in (clone / "iikae").rglob("*") if path.is_file()}
    assert sources <= set(zipfile.ZipFile(wheel).namelist())

    site = tmp_path / "site"
    call(*pip, "install", "--no-deps", "--no-compile", "--target", site, wheel)
    elsewhere = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site), "IIKAE_STORE": "corpus"}}
    assert call(sys.executable, "-c", "import iikae; print(iikae.__file__)", **elsewhere).startswith(str(site))
    call(site / "bin" / "iikae", "index", "-", input="出口はどこですか。\n", **elsewhere)
    answer = call(site / "bin" / "iikae", "retrieve", "えーと、出口はどこですか", "--json", **elsewhere)
    assert json.loads(answer)["substitute"] == "出口はどこですか。"
