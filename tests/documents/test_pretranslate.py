"""`iikae pretranslate`, from a store to a file and a report."""

import json
import shutil
import subprocess
import sys

import pytest

from iikae import Entry, Indexer, Translation
from iikae.documents.pretranslation import pretranslate
from iikae.indexer.readers.po import messages_of
from tests.corpora.samples import write

pytest.importorskip("translate")

STORED = [
    ("Where is the lift?", "Wo ist der Aufzug?", ""),
    ("Open", "Öffnen", "verb"),
    ("Open", "Geöffnet", "sign"),
    ("I need 3 towels.", "Ich brauche 3 Handtücher.", ""),
    ("Folder", "Ordner", ""),
]
WANTED = [
    ("Where is the lift?", ""),
    ("Open", "sign"),
    ("where is the lift", ""),
    ("I need 5 towels.", ""),
    ("Folders", ""),
    ("Zebras sleep.", "a"),
    ("Zebras sleep.", "b"),
]
CATALOGUE = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "Yes"\nmsgstr "Ja"\n'
CATALOGUE += "".join("\n" + f'msgctxt "{use}"\n' * bool(use) + f'msgid "{text}"\nmsgstr ""\n' for text, use in WANTED)
SHOUT = f"command:{sys.executable} -c \"import sys; [print('Laut ' + line.strip().swapcase()) for line in sys.stdin]\""


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    with Indexer(path := tmp_path_factory.mktemp("memory") / "store", "en", workers=1) as indexer:
        indexer.add([Entry(en, (Translation(de, "de"),), context=use) for en, de, use in STORED])
    return path


def messages(path):
    found = list(messages_of("", path.read_text().splitlines(), "utf-8"))
    return [(message.forms[0], "fuzzy" in message.flags) for message in found[2:]]


def test_only_the_same_text_is_finished(tmp_path, run, memory):
    path, output = write(tmp_path, "de.po", CATALOGUE), tmp_path / "out.po"
    outcome = run("pretranslate", path, "--output", output, "--store", memory)
    assert "2 finished, 2 for review (input lines 14, 17), 3 not filled" in outcome.stderr
    assert messages(output) == [
        ("Wo ist der Aufzug?", False),
        ("Geöffnet", False),
        ("Wo ist der Aufzug?", True),
        ("Ich brauche 5 Handtücher.", True),
        *[("", False)] * 3,
    ]
    assert run("pretranslate", path, "--output", output, "--store", memory, "--engine", SHOUT).stdout == outcome.stdout
    assert messages(output)[4:] == [("Laut fOLDERS", True), *[("Laut zEBRAS SLEEP.", True)] * 2]


def test_report_alone_asks_no_engine_and_writes_nothing(tmp_path, run, memory):
    path = write(tmp_path, "de.po", CATALOGUE)
    report = json.loads(run("pretranslate", path, "--store", memory, "--engine", "command:missing", "--json").stdout)
    assert {row["band"]: (row["segments"], row["words"]) for row in report["bands"] if row["segments"]} == {
        "same text": (2, 5),
        "says the same": (1, 4),
        "adapted": (1, 4),
        "85-94%": (1, 1),
        "repeated": (1, 2),
        "no match": (1, 2),
        "kept": (1, 1),
    }
    assert list(tmp_path.iterdir()) == [path]


def test_japanese_is_counted_in_characters(tmp_path):
    with Indexer(store := tmp_path / "store", "ja", workers=1) as indexer:
        indexer.add([Entry("雨が降っています。", (Translation("It is raining.", "en"),))])
    path = write(tmp_path, "a.srt", "1\n00:00:01,000 --> 00:00:02,000\n雨が\n降っています。\n")
    report = pretranslate(path, path, store, overwrite=True)
    assert (report.unit, report.sizes) == ("characters", {"same text": 9})
    assert path.read_text().endswith("02,000\nIt is\nraining.\n")


def test_faults_leave_the_files_as_they_were(tmp_path, run, memory):
    path, output = write(tmp_path, "de.po", CATALOGUE), write(tmp_path, "out.po", "old")
    (link := tmp_path / "link.po").symlink_to(path)
    for arguments, status, message in [
        ((path, "--output", link), 2, "--overwrite"),
        ((path, "--output", output, "--to", "fr"), 2, "into de, not into fr"),
        ((path, "--output", output, "--lang", "ja"), 1, "not ja"),
        ((write(tmp_path, "cut.po", CATALOGUE[:-5]), "--output", output), 1, "cut off"),
        ((path, "--output", tmp_path / "none" / "out.po"), 1, "cannot write"),
    ]:
        outcome = run("pretranslate", *arguments, "--store", memory)
        assert (outcome.exit_code, message in outcome.stderr) == (status, True), outcome.stderr
    assert (path.read_text(), output.read_text()) == (CATALOGUE, "old")


def test_engine_that_fails_costs_only_its_own_segments(tmp_path, run, memory):
    path, output = write(tmp_path, "de.po", CATALOGUE), tmp_path / "out.po"
    engine = f"command:{sys.executable} -c 'raise SystemExit(3)'"
    outcome = run("pretranslate", path, "--output", output, "--store", memory, "--engine", engine)
    assert outcome.exit_code == 1 and "holds what was translated" in outcome.stderr
    assert [bool(text) for text, _ in messages(output)] == [True] * 4 + [False] * 3


def test_public_files_come_back_unchanged_from_an_empty_store(tmp_path, shared_data):
    with Indexer(store := tmp_path / "store", workers=1) as indexer:
        indexer.add(["はい"])
        indexer.delete(texts=["はい"])
    paths = [path for path in (shared_data / "files").rglob("*") if path.suffix.endswith((".po", "xlf", "xliff"))]
    assert len(paths) > 30
    for path in paths:
        pretranslate(path, output := tmp_path / path.name, store)
        assert output.read_bytes() == path.read_bytes(), path


def test_gettext_accepts_the_public_catalogues_when_filled(tmp_path, shared_data):
    if not shutil.which("msgfmt"):
        pytest.skip("needs gettext")
    paths = sorted((shared_data / "files" / "django_ja_po").glob("*.po"))
    with Indexer(store := tmp_path / "store", "en", workers=1) as indexer:
        indexer.add_files(paths)
    for path in paths:
        emptied = tmp_path / path.name
        subprocess.run(["msgfilter", "--keep-header", "-i", path, "-o", emptied, "sed", "d"], check=True)
        report = pretranslate(emptied, emptied, store, overwrite=True)
        assert report.finished > 0.9 * report.segments.total(), path
        subprocess.run(["msgfmt", "-c", "-o", tmp_path / "out.mo", emptied], check=True)


def test_translation_stored_for_another_sense_needs_review(tmp_path):
    with Indexer(store := tmp_path / "store", "en", workers=1) as indexer:
        indexer.add([Entry("Close", (Translation("Nah", "de"),), context="distance")])
        indexer.add([Entry("Folder", (Translation("Ordner", "de"),))])
    wanted = [("distance", "Close"), ("button", "Close"), ("menu", "Folder")]
    content = CATALOGUE.partition('\nmsgid "Where')[0]
    content += "".join(f'\nmsgctxt "{use}"\nmsgid "{text}"\nmsgstr ""\n' for use, text in wanted)
    pretranslate(write(tmp_path, "de.po", content), output := tmp_path / "out.po", store)
    assert messages(output) == [("Nah", False), ("Nah", True), ("Ordner", False)]


def test_flawed_machine_translation_is_named_by_its_line(tmp_path):
    def engine(texts):
        return ["Es ist gut, " * 6 if "Zebras" in text else "Guten Morgen." for text in texts]

    cues = "1\n00:00:01,000 --> 00:00:02,000\nGood morning.\n\n2\n00:00:03,000 --> 00:00:04,000\nZebras sleep.\n"
    report = pretranslate(write(tmp_path, "a.srt", cues), tmp_path / "out.srt", engine=engine, lang="en", to="de")
    [warning] = report.warnings
    assert warning.startswith("line 7: hard: ") and "loops" in warning
