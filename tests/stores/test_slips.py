"""No slip of the hand loses data."""

import json

import pytest

from tests.corpora.conftest import Shell
from tests.corpora.samples import lines, numbered, write

ROOMS, SEATS = numbered(20), numbered(3, "座席")


def test_an_export_of_nothing_is_an_error_and_leaves_the_old_file(tmp_path, iikae):
    iikae.index(lines(ROOMS), "--tag", "customer=acme")
    iikae("export", backup := tmp_path / "backup.jsonl")
    before = backup.read_bytes()
    mistyped = iikae("export", backup, "--tag", "customer=acne")
    assert (mistyped.exit_code, "no entry has the tag customer=acne" in mistyped.stderr) == (1, True)
    iikae.json("delete", "--tag", "customer=acme")
    assert [iikae("export", *file).exit_code for file in ([backup], [])] == [1, 1]
    assert backup.read_bytes() == before


def test_a_tag_scopes_a_replacement(iikae):
    iikae.index(lines(ROOMS), "--tag", "customer=acme", "--tag", "hotel")
    iikae.index(lines(ROOMS[:5]), "--tag", "customer=other")
    others = iikae.entries("--tag", "customer=other")
    outcome = iikae("index", "-", "--replace", "--tag", "customer=acme", input=lines(SEATS))
    assert outcome.stdout == "3 added, 0 already there, 0 skipped, 20 removed\n"
    assert (iikae.texts("--tag", "customer=acme"), iikae.entries("--tag", "customer=other")) == (SEATS, others)
    for preset in ("safe", "paper"):
        [result] = iikae.json("retrieve", ROOMS[-1], "--preset", preset)
        assert ROOMS[-1] not in [match["text"] for match in result["matches"]]


@pytest.mark.parametrize("scope", [[], ["--tag", "a"]])
def test_a_file_that_is_mostly_misread_replaces_nothing_unless_forced(iikae, scope):
    iikae.index(lines(ROOMS), "--tag", "a")
    broken = f"ja\ten\n{SEATS[0]}\tSeat one\n" + "\tNo source\n" * 301
    refused = iikae("index", "-", "--replace", *scope, input=broken)
    assert (refused.exit_code, "301 of 302" in refused.stderr, "--force" in refused.stderr) == (1, True, True)
    assert iikae.texts() == ROOMS
    [report] = iikae.json("index", "-", "--replace", "--force", *scope, input=broken)
    assert (report["removed"], iikae.texts()) == (20, SEATS[:1])


def test_a_replacement_keeps_the_language_and_the_users_words(tmp_path, iikae):
    pairs = "ja\ten\n切符をください。\tA ticket, please.\n"
    iikae.index(pairs, "--synonyms", write(tmp_path, "synonyms.tsv", "切符\t硬券\n"))
    refused = iikae("index", "-", "--replace", "--lang", "en", input=pairs)
    assert (refused.exit_code, "--force" in refused.stderr) == (1, True)
    assert iikae("index", "-", "--replace", "--lang", "en", "--force", "--tag", "a", input=pairs).exit_code == 1
    for arguments, language in (([], "ja"), (["--lang", "en", "--force"], "en")):
        iikae.index(pairs, "--replace", *arguments)
        [info] = iikae.json("info")
        assert (info["language"], info["synonym_groups"]) == (language, 1)


def test_an_export_of_format_1_restores_its_language(iikae):
    record = {"id": "0" * 32, "text": "Mind the step.", "language": "en", "translations": [], "tags": [], "source": ""}
    assert iikae.index(json.dumps(record)) == (1, 0, 0)
    assert iikae.json("retrieve", "mind the step")[0]["substitute"] == "Mind the step."


def test_an_export_of_another_language_replaces_nothing_unless_forced(tmp_path, run, iikae):
    (english := Shell(run, tmp_path / "english")).index("Mind the step.\n", "--lang", "en")
    iikae.index(lines(ROOMS))
    backup = english("export").stdout
    assert [iikae("index", "-", *replace, input=backup).exit_code for replace in ([], ["--replace"])] == [1, 1]
    assert iikae.texts() == ROOMS
    iikae.index(backup, "--replace", "--force")
    assert iikae("export").stdout == backup


def test_a_tag_that_no_entry_has_is_named(iikae):
    iikae.index(lines(ROOMS), "--tag", "a")
    for preset in ("safe", "paper"):
        [result] = iikae.json("retrieve", ROOMS[0], "--tag", "b", "--preset", preset)
        assert result["reason"] == "no entry has the tag b"
    for arguments in (["find", "部屋"], ["delete"]):
        assert "no entry has the tag b" in iikae(*arguments, "--tag", "b").stderr
