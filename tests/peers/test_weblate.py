"""Weblate's own clients and its check of their settings, against `iikae serve`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from iikae import Indexer
from tests.peers.programs import CACHE, conda_with, installed
from tests.service.corpus import KEY, fill
from tests.service.process import Service

# Weblate's one dependency that must be compiled only makes its backups.
REQUIREMENTS_BUT_BORG = """
import importlib.metadata, subprocess, sys
wanted = [each for each in importlib.metadata.requires("weblate") if "extra ==" not in each and "borg" not in each]
subprocess.run([sys.executable, "-m", "pip", "install", "-q", "psycopg[binary]", *wanted], check=True)
"""
CATALOGUE = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Language: de\n"
"Plural-Forms: nplurals=2; plural=n != 1;\n"

msgid "Water the plants"
msgstr "Pflanzen gießen"

#, python-format
msgid "%(guest)s has booked table %(table)s."
msgstr "Tisch %(table)s wurde von %(guest)s gebucht."

#, c-format
msgid "Move %s into %s"
msgstr "In %2$s kommt %1$s"

#, python-format
msgid "%(count)d parcel is late"
msgid_plural "%(count)d parcels are late"
msgstr[0] "%(count)d Paket kommt zu spät"
msgstr[1] "%(count)d Pakete kommen zu spät"

msgid "Read the <a href=\"/rules\">house rules</a> first."
msgstr "Lesen Sie zuerst die <a href=\"/rules\">Hausordnung</a>."

msgid "The kitchen is closed.\nCome back tomorrow."
msgstr "Die Küche ist zu,\nbis morgen."
"""
SERVICES = {"tmserver": 100, "libretranslate": 89}  # With the quality that Weblate shows for the same text.


@pytest.fixture(scope="module")
def weblate():
    python = CACHE / "weblate" / "bin" / "python"
    installed(
        "weblate",
        [conda_with("python-3.13", "python=3.13") / "bin" / "python", "-I", "-m", "venv", CACHE / "weblate"],
        [python, "-I", "-m", "pip", "install", "-q", "--no-deps", "weblate==2026.10.1"],
        [python, "-I", "-c", REQUIREMENTS_BUT_BORG],
    )
    command = [python, "-I", Path(__file__).with_name("weblate_client.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"NO_PROXY": "127.0.0.1"}}
    with subprocess.Popen(command, text=True, **pipes) as client:

        def ask(name, service, key=KEY, **question):
            with_password = service.url.replace("//", f"//weblate:{key}@")
            settings = {"url": f"{with_password}/tmserver"} if name == "tmserver" else {"url": service.url, "key": key}
            print(json.dumps({"service": name, "settings": settings, **question}), file=client.stdin, flush=True)
            return json.loads(client.stdout.readline())

        yield ask


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weblate")
    (folder / "de.po").write_text(CATALOGUE, "utf-8")
    with Indexer(folder / "store", "en", workers=1) as indexer:
        indexer.add_files([folder / "de.po"])
    with Service("--store", folder / "store", key=KEY) as service:
        yield service


@pytest.fixture(params=SERVICES)
def suggest(request, weblate, german):
    def ask(*forms, flags=""):
        return weblate(request.param, german, source="en", target="de", forms=forms, flags=flags)

    ask.quality = SERVICES[request.param]
    return ask


@pytest.mark.parametrize("name", SERVICES)
def test_weblate_saves_the_service_whatever_its_languages_but_not_with_a_wrong_key(weblate, german, name, tmp_path):
    with Service("--store", fill(str(tmp_path / "japanese")), key=KEY) as japanese:
        for service in (german, japanese):
            assert weblate(name, service) == []
            assert weblate(name, service, key="wrong") != []


@pytest.mark.parametrize(
    ("source", "flags", "translation"),
    [
        ("Water the plants", "", "Pflanzen gießen"),
        ("%(guest)s has booked table %(table)s.", "python-format", "Tisch %(table)s wurde von %(guest)s gebucht."),
        ("Move %s into %s", "c-format", "In %2$s kommt %1$s"),
        (
            'Read the <a href="/rules">house rules</a> first.',
            "",
            'Lesen Sie zuerst die <a href="/rules">Hausordnung</a>.',
        ),
        ("The kitchen is closed.\nCome back tomorrow.", "", "Die Küche ist zu,\nbis morgen."),
    ],
)
def test_a_stored_message_comes_back_with_its_placeholders(suggest, source, flags, translation):
    assert suggest(source, flags=flags) == [[[translation, suggest.quality]]]


def test_placeholders_keep_their_own_names(suggest):
    [[[translation, _]]] = suggest("{n} parcel is late", flags="python-brace-format")
    assert translation == "{n} Paket kommt zu spät"


def test_each_plural_form_gets_its_own_translation(suggest):
    one, many = suggest("%(count)d parcel is late", "%(count)d parcels are late", flags="python-format")
    assert one[0] == ["%(count)d Paket kommt zu spät", suggest.quality]
    assert many[0] == ["%(count)d Pakete kommen zu spät", suggest.quality]


@pytest.mark.parametrize("source", ["Feed the fish", "%(guest)s has not booked table %(table)s."])
def test_what_is_not_stored_gets_no_suggestion_and_never_a_blank(suggest, source):
    reply = suggest(source, flags="python-format")
    assert reply == [[]] or "No translation" in reply["error"]
