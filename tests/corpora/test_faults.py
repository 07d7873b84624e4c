"""Bad files, bad lines, kills and full disks never lose or tear a corpus."""

import gzip
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.corpora.conftest import Shell
from tests.corpora.samples import WRITERS, lines, numbered, tmx, write

IIKAE = [sys.executable, "-m", "iikae"]
OLD, NEW = numbered(5), numbered(8, "座席")
FORMAT_1 = Path(__file__).parents[1] / "stores" / "formats" / "1"
GOOD = "鍵をなくしました。"
BAD_LINES = {
    "limit": "あ" * 200_000,
    "U+0000": "鍵\0を",
    "": "ﷺ" * 3900,  # Short enough, until Sudachi normalises each into 18 letters.
}


def test_cut_off_file_names_its_line_and_changes_nothing(tmp_path, iikae):
    iikae.index(lines(OLD))
    good = write(tmp_path, "good.txt", lines(NEW))
    pairs = [(text, "Where, then?") for text in numbered(1100, "棚")]  # More than one batch.
    for extension in ("csv", "jsonl", "tmx", "xlf", "po", "tsv"):
        whole = WRITERS[extension](pairs).encode()
        cut = whole[: whole.rindex(b"then") if extension == "csv" else whole.rindex("棚".encode()) + 1]
        path = write(tmp_path, f"cut.{extension}", cut)
        outcome = iikae("index", good, path, *["--replace"] * (extension in ("jsonl", "xlf")))
        assert (outcome.exit_code, outcome.stdout) == (1, "")
        assert f"{path}:{len(cut.splitlines())}: " in outcome.stderr
    for name, whole in (("a.txt.gz", gzip.compress(lines(NEW).encode())), ("a.xlsx", WRITERS["xlsx"](pairs[:3]))):
        outcome = iikae("index", good, write(tmp_path, name, whole[:-12]))
        assert outcome.exit_code == 1
        assert "cut off" in outcome.stderr
    assert iikae.texts() == OLD


def test_importing_nothing_is_an_error(iikae):
    nothing = ["", "ja\ten\n \n", tmx([("Danke", "Merci")], ("de", "fr"))]
    assert iikae("index", "-", input=tmx([])).exit_code == 1
    assert "no store" in iikae("info").stderr
    iikae.index(lines(OLD))
    for content in nothing:
        outcome = iikae("index", "-", "--replace", input=content)
        assert outcome.exit_code == 1
    assert "de, fr" in outcome.stderr
    assert iikae.texts() == OLD


def test_bad_line_is_skipped_by_an_import(tmp_path, iikae):
    rows = [row for bad, good in zip(BAD_LINES.values(), OLD, strict=False) for row in (bad, good)]
    [report] = iikae.json("index", write(tmp_path, "a.txt", lines(rows)))
    assert [example["line"] for example in report["examples"]] == [1, 3, 5]
    assert all(cause in example["reason"] for cause, example in zip(BAD_LINES, report["examples"], strict=True))
    escaped = '{"ja": "\\ud800"}\n{"ja": "はい", "en": "\\udfff"}\n{"ja": "はい", "tags": "\\u0000"}\n{"ja": "はい"}\n'
    assert iikae.index(escaped) == (1, 0, 3)
    assert iikae.texts() == sorted([*OLD[:3], "はい"])


@pytest.mark.parametrize("preset", ["safe", "paper"])
def test_bad_line_neither_stops_nor_shifts_a_batch(iikae, preset):
    iikae.index(GOOD)
    batch = [line for bad in [*BAD_LINES.values(), ""] for line in (bad, GOOD[:-1])]
    results = iikae.json("retrieve", "--input", "-", "--preset", preset, input=lines(batch))
    assert [result["substitute"] for result in results] == [None, GOOD] * 4
    assert all(result["reason"] for result in results[::2])
    rewritten = iikae("rewrite", "--preset", preset, input=lines(batch))
    assert (rewritten.exit_code, rewritten.stdout) == (0, lines(GOOD if line == GOOD[:-1] else line for line in batch))


def test_bad_line_in_commands_without_a_store(run):
    batch = [line for bad in BAD_LINES.values() for line in (bad, GOOD)]
    analyzed = run("analyze", "--input", "-", "--json", input=lines(batch)).stdout.splitlines()
    assert [bool(json.loads(line)["words"]) for line in analyzed] == [False, True] * 3
    pairs = lines(["input\tcandidate", *(f"{line}\t{GOOD}" for line in batch)])
    compared = run("compare", "--input", "-", "--json", input=pairs).stdout.splitlines()
    assert [json.loads(line)["accepted"] for line in compared] == [False, True] * 3


@pytest.fixture(scope="module")
def killed_at(tmp_path_factory):
    """Runs a command until that step of its input and output. False if it finished first."""
    command, root = [sys.executable, "-m", "tests.corpora.killer"], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:

        def run_until(step, *arguments):
            print(json.dumps([list(map(str, arguments)), step]), file=killer.stdin, flush=True)
            status = int(killer.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            return bool(status)

        folder = tmp_path_factory.mktemp("warm")
        run_until(None, "index", write(folder, "a.txt", GOOD), "--store", folder / "store")
        yield run_until


def whole_corpus(shell):
    """Its texts, once both kinds of search have been seen to agree with them."""
    texts, probes = shell.texts(), [OLD[0], NEW[0]]
    for preset in ("safe", "paper"):
        results = shell.json("retrieve", *probes, "--preset", preset)
        found = [any(match["identical"] for match in result["matches"]) for result in results]
        assert found == [probe in texts for probe in probes]
    return texts


@pytest.mark.parametrize("job", ["create", "add", "replace", "replace a tag", "reindex", "delete", "correct"])
def test_sigkill_leaves_the_old_corpus_or_the_new(tmp_path, embedded, killed_at, job):
    new = write(tmp_path, "new.txt", lines(NEW))
    embedded.index(lines(OLD[:2]), "--tag", "a")
    embedded.index(lines(OLD[2:]))
    [first] = embedded.json("find", OLD[0])
    arguments, before, after = {
        "create": (["index", new], None, NEW),
        "add": (["index", new], OLD, sorted(OLD + NEW)),
        "replace": (["index", new, "--replace"], OLD, NEW),
        "replace a tag": (["index", new, "--replace", "--tag", "a"], OLD, sorted(OLD[2:] + NEW)),
        "reindex": (["reindex", "--lang", "en"], OLD, OLD),
        "delete": (["delete", "--text", OLD[0]], OLD, OLD[1:]),
        "correct": (["correct", NEW[0], "--id", first["id"], "--to", "ja"], OLD, sorted([*OLD[1:], NEW[0]])),
    }[job]
    os.rename(embedded.store, original := tmp_path / "original")
    seen = []
    for step in itertools.count(0, 2 if job == "replace" else 5):  # The jobs share most of their steps.
        if before:
            shutil.copytree(original, embedded.store)
        if not killed_at(step, *arguments, "--store", embedded.store):
            break
        seen.append(None if not before and "no store" in embedded("info").stderr else whole_corpus(embedded))
        assert seen[-1] in (before, after), step
        assert embedded(*arguments).exit_code == 0 or (job, seen[-1]) == ("correct", after)
        assert embedded.texts() == after
        embedded.json("delete", "--tag", "unused")
        assert len(list(Path(embedded.store).glob("*.segment"))) == 1, "what the killed run left is swept up"
        shutil.rmtree(embedded.store)
    assert len(seen) > 8
    assert (seen[0], seen[-1]) == (before, after) or job in ("create", "add")  # Those end with their commit.


@pytest.mark.parametrize("job", [["reindex"], ["retrieve", "切符"], ["copy"]], ids=lambda job: job[0])
def test_sigkill_during_an_upgrade_loses_nothing(tmp_path, run, embedded, killed_at, job):
    copy = Shell(run, tmp_path / "copy")
    arguments = [*job, embedded.store, copy.store] if job == ["copy"] else [*job, "--store", embedded.store]
    for step in itertools.count(0, 5):
        shutil.copytree(FORMAT_1, embedded.store)
        before = embedded.entries()
        if not killed_at(step, *arguments):
            break
        assert embedded.entries() == before
        assert embedded.json("retrieve", "硬券をください")[0]["substitute"] == "切符をください。"
        assert "no store" in copy("info").stderr or copy.entries() == before
        for shell in (embedded, copy):
            shutil.rmtree(shell.store, ignore_errors=True)
    assert step > 40


def test_a_killed_exports_draft_goes_with_the_next(tmp_path, embedded, killed_at):
    embedded.index(lines(OLD))
    (folder := tmp_path / "backups").mkdir()
    drafts = 0
    for step in itertools.count():
        if not killed_at(step, "export", folder / "a.jsonl", "--store", embedded.store):
            break
        drafts += bool(list(folder.glob(".*/a.jsonl")))
        embedded("export", folder / "b.jsonl")
        assert not list(folder.glob(".*/*.jsonl"))
    assert drafts


@pytest.mark.parametrize("store", ["server"], indirect=True)
@pytest.mark.parametrize("replace", [[], ["--replace"]], ids=["add", "replace"])
def test_sigkill_on_the_server_is_mended_by_running_again(tmp_path, iikae, killed_at, replace):
    arguments = ["index", write(tmp_path, "new.txt", lines(NEW)), *replace]
    killed_at(None, "index", write(tmp_path, "old.txt", lines(OLD)), "--store", iikae.store)
    after = NEW if replace else sorted(OLD + NEW)
    for step in itertools.count(0, 2):
        if not killed_at(step, *arguments, "--store", iikae.store):
            break
        texts = iikae.texts()
        assert texts in (OLD, NEW) if replace else set(OLD) <= set(texts) <= set(after), step
    assert step > 3
    assert whole_corpus(iikae) == after


@pytest.mark.parametrize("replace", [[], ["--replace"]], ids=["add", "replace"])
def test_write_that_the_system_refuses_leaves_the_old_corpus(tmp_path, embedded, replace):
    resource = pytest.importorskip("resource")
    embedded.index(lines(OLD))
    new, usual = write(tmp_path, "new.txt", lines(numbered(600, "座席"))), resource.getrlimit(resource.RLIMIT_FSIZE)
    for refusals in itertools.count():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096 << refusals, usual[1]))
        try:
            outcome = embedded("index", new, *replace)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        if outcome.exit_code == 0:
            break
        assert (outcome.exit_code, outcome.stderr.count("\n")) == (1, 1)
        assert whole_corpus(embedded) == OLD
    assert refusals > 3
    assert len(whole_corpus(embedded)) == (600 if replace else 605)


@pytest.mark.parametrize("job", ["upgrade", "correct", "copy"])
def test_an_upgrade_or_edit_that_the_system_refuses_loses_nothing(tmp_path, run, embedded, job):
    resource = pytest.importorskip("resource")
    shutil.copytree(FORMAT_1, embedded.store)
    before, usual, copy = embedded.entries(), resource.getrlimit(resource.RLIMIT_FSIZE), tmp_path / "copy"
    arguments = {
        "upgrade": ["reindex", "--store", embedded.store],
        "correct": ["correct", "Fine.", "--id", before[0]["id"], "--to", "en", "--store", embedded.store],
        "copy": ["copy", embedded.store, copy],
    }[job]
    for refusals in range(10):
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096 << refusals, usual[1]))
        try:
            outcome = run(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        if outcome.exit_code == 0:
            break
        assert (outcome.exit_code, embedded.entries(), "no store" in run("info", "--store", copy).stderr) == (
            1,
            before,
            True,
        )
        assert embedded.json("info")[0]["format"] == 1
    assert (refusals > 2, outcome.exit_code) == (True, 0), outcome.stderr
    assert len(embedded.entries()) == len(before)


def test_full_disk_is_named_and_leaves_the_old_corpus(tmp_path, embedded):
    (disk := tmp_path / "disk").mkdir()
    private, mount = ["unshare", "--map-root-user", "--mount", "sh", "-c"], "mount -t tmpfs -o size=400k tmpfs disk"
    if not shutil.which("unshare") or subprocess.run([*private, mount], cwd=tmp_path).returncode:
        pytest.skip("this system does not let a test mount a small disk")
    embedded.index(lines(OLD))
    write(tmp_path, "new.txt", lines(numbered(4000, "座席")))
    script = f"""{mount} && mv corpus.iikae disk/store || exit 1
        "$@" index new.txt --replace --store disk/store; echo $?
        head -c 1M /dev/zero > disk/filler 2> /dev/null
        "$@" export disk/out.jsonl --store disk/store; echo $?
        cp -r disk/store corpus.iikae; ls -A disk"""
    done = subprocess.run([*private, script, "sh", *IIKAE], cwd=disk.parent, capture_output=True, text=True)
    assert done.stdout.split() == ["1", "1", "filler", "store"]
    assert ["full" in line or "No space" in line for line in done.stderr.splitlines()] == [True, True]
    assert whole_corpus(embedded) == OLD
