"""Programs that the tests install on first use, into a cache outside the repository."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

import pytest

JAVA = "openjdk=25"
ELASTIC_SOURCES = Path(__file__).parent / "elastic"


class NotAvailableError(Exception):
    """A program that the tests need cannot be installed or started on this machine."""


def skip_unless_ci(error):
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(str(error), pytrace=False)
    pytest.skip(str(error))


@contextmanager
def cached(name):
    """A folder that the user `nobody` can read, and whether the caller must fill it."""
    if os.name != "posix":
        raise NotAvailableError(f"{name} is only installed on Linux and macOS")
    import fcntl

    cache = Path(tempfile.gettempdir(), f"iikae-test-tools-{os.getuid()}")
    cache.mkdir(exist_ok=True)
    if cache.lstat().st_uid != os.getuid():
        raise NotAvailableError(f"{cache} belongs to another user")
    cache.chmod(0o755)
    folder = cache / name
    with open(cache / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        missing = not (folder / "installed").exists()
        if missing:
            shutil.rmtree(folder, ignore_errors=True)
        yield folder, missing
        (folder / "installed").touch()


def install_with(program, *arguments):
    if not shutil.which(program):
        raise NotAvailableError(f"{program} is needed to install what the tests run")
    done = subprocess.run([program, *arguments], capture_output=True, text=True, umask=0o022)
    if done.returncode:
        raise NotAvailableError(f"{program} failed: {(done.stdout + done.stderr)[-800:]}")


def conda_prefix(package, no_deps=False):
    """A prefix with this conda-forge package."""
    with cached(package.replace("=", "-")) as (prefix, missing):
        if missing:
            options = ["--no-deps"] if no_deps else []
            install_with("micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", package, *options)
    return prefix


def java_tool(name):
    return conda_prefix(JAVA) / "lib" / "jvm" / "bin" / name


def elasticsearch_folder():
    """`lib` and `modules`, from Elastic's jars and the two stand-ins in tests/elastic."""
    sources = b"".join(path.read_bytes() for path in sorted(ELASTIC_SOURCES.iterdir()) if path.is_file())
    with cached(f"elasticsearch-{blake2b(sources, digest_size=4).hexdigest()}") as (folder, missing):
        if missing:
            lib = folder / "lib"
            lib.mkdir(parents=True)
            pom = shutil.copy(ELASTIC_SOURCES / "pom.xml", folder)
            install_with("mvn", "-q", "-B", "-f", pom, "dependency:copy-dependencies", f"-DoutputDirectory={lib}")
            descriptor = _make_transport_module(lib, folder / "modules" / "transport-netty4")
            _make_root_module(lib, folder / "modules" / "root-route", descriptor)
            _compile("Launcher", lib, lib)
    return folder


def _make_transport_module(lib, module):
    module.mkdir(parents=True)
    for jar in list(lib.glob("*netty*.jar")):
        jar.rename(module / jar.name)
    with zipfile.ZipFile(next(module.glob("transport-netty4-*.jar"))) as jar:
        lines = jar.read("META-INF/es-plugins/transport-netty4/plugin-descriptor.properties").decode().splitlines()
    descriptor = dict(line.split("=", 1) for line in lines if "=" in line and not line.startswith("#"))
    del descriptor["modulename"]  # The node runs from the class path, not as Java modules.
    _describe(module, descriptor)
    return descriptor


def _make_root_module(lib, module, like):
    module.mkdir()
    _compile("RootRoute", lib, module)
    _describe(module, {**like, "name": module.name, "description": "Answers GET /", "classname": "RootRoute"})


def _describe(module, descriptor):
    (module / "plugin-descriptor.properties").write_text("".join(f"{k}={v}\n" for k, v in descriptor.items()))


def _compile(name, lib, destination):
    with tempfile.TemporaryDirectory() as classes:
        source = ELASTIC_SOURCES / f"{name}.java"
        install_with(java_tool("javac"), "-proc:none", "-cp", f"{lib}/*", "-d", classes, source)
        install_with(java_tool("jar"), "--create", "--file", destination / f"{name}.jar", "-C", classes, ".")
