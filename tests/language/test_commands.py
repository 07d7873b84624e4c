"""`tidy`, `--trace` and `--pack` on the command line."""

import json
import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
PACK = re.search(r"```\n(.*?)```", MANUAL, re.S)[1]
PAIR = ("Can I schedule my appointment?", "Can I book my appointment?")


def test_tidy_gives_one_line_for_each(run):
    lines = ["äh,\u00a0wo ist der Bus", "", "Danke.", "a\0b"]
    outcome = run("tidy", "--lang", "de", input="\n".join(lines) + "\n")
    assert (outcome.exit_code, outcome.stdout.splitlines()) == (0, ["Wo ist der Bus?", *lines[1:]])
    assert "U+0000" in outcome.stderr
    assert json.loads(run("tidy", "--lang", "de", "--json", "ähm ja").stdout) == {"input": "ähm ja", "tidied": "Ja"}


def test_traces_name_the_rules_that_fired(run):
    assert run("analyze", "--lang", "de", "--trace", "ähm 2 Bier").stdout.splitlines() == [
        "2* bier*",
        "  de-hesitation: ähm -> -",
        "  plain form: 2 Bier +ähm",
    ]
    shown = json.loads(run("analyze", "--lang", "de", "--json", "ähm 2 Bier").stdout)
    assert shown["slots"] == [{"kind": "number", "text": "2", "start": 4, "end": 5, "value": "2"}]
    assert shown["clauses"] == [{"text": "ähm 2 Bier", "start": 0, "end": 10}]
    compared = json.loads(run("compare", "--lang", "de", "--trace", "--json", "ja", "ähm ja").stdout)
    assert (compared["accepted"], compared["trace"]["input"]["steps"]) == (False, [])
    assert compared["trace"]["candidate"]["steps"] == [
        {"rule": "de-hesitation", "before": ["ähm"], "after": [], "start": 0, "end": 3}
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manuals_pack_works(run, tmp_path, encoding):
    (tmp_path / "clinic.rules").write_text(PACK, encoding=encoding, newline="\r\n")
    assert "refused" in run("compare", "--lang", "en", *PAIR).stdout
    assert "accepted" in run("compare", "--lang", "en", "--pack", tmp_path / "clinic.rules", *PAIR).stdout
    assert run("analyze", "--lang", "ja", "--pack", tmp_path / "clinic.rules", "水").exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("my SLOT", "my SLOTS", "clinic.rules:7: there is no set SLOTS"),
        ("backup", "checkup", "clinic.rules:9: this example fails"),
        ("language: en", "", "clinic.rules:1: say which language"),
    ],
)
def test_a_faulty_pack_is_refused_with_its_line(run, tmp_path, old, new, message):
    (tmp_path / "clinic.rules").write_text(PACK.replace(old, new), encoding="utf-8")
    outcome = run("analyze", "--lang", "en", "--pack", tmp_path / "clinic.rules", "Hello")
    assert (outcome.exit_code, message in outcome.stderr) == (1, True), outcome.stderr


def test_an_unknown_pack_is_a_wrong_call(run):
    outcome = run("analyze", "--pack", "lodgings", "水")
    assert (outcome.exit_code, "there is no pack lodgings" in outcome.stderr) == (2, True)
