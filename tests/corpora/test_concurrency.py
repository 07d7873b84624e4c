"""Writers in other processes, while this one queries or writes too."""

import json
import subprocess
import sys
import time

import pytest

from iikae import Retriever, Settings
from tests.corpora.samples import lines, numbered, write

IIKAE = [sys.executable, "-m", "iikae"]
OLD, NEW = numbered(30), numbered(1200, "座席")


@pytest.fixture
def start(iikae):
    processes = []

    def start_command(*arguments):
        command = [*IIKAE, *map(str, arguments), "--store", iikae.store, "--json", "--workers", "1"]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return processes[-1]

    yield start_command
    for process in processes:
        process.kill()
        process.communicate()


def report_of(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return json.loads(out)


def answers_during(process, store, probes):
    """Which probes are found, each time that changes, from before the process can have written until it has ended."""
    seen = []
    with Retriever(store, Settings(slots=False)) as safe, Retriever(store, "paper") as paper:
        running = True
        while running:
            running = process.poll() is None
            for retriever in (safe, paper):
                found = [result.substitute == result.input for result in retriever.retrieve_many(probes, top=1)]
                seen += [found] * (seen[-1:] != [found])
            time.sleep(0.005)
    report_of(process)
    return seen


def test_queries_see_the_old_corpus_and_then_the_new(tmp_path, iikae, start):
    iikae.index(lines(OLD))
    probes = [OLD[0], OLD[-1], NEW[0], NEW[-1]]
    old, new = [True, True, False, False], [False, False, True, True]
    iikae.json("retrieve", *probes, "--preset", "paper")  # Loads the kernels, which would outlast the import.
    replacing = start("index", write(tmp_path, "new.txt", lines(NEW)), "--replace")
    assert answers_during(replacing, iikae.store, probes) == [old, new]
    assert answers_during(start("reindex"), iikae.store, probes) == [new]

    seen = answers_during(start("index", write(tmp_path, "old.txt", lines(OLD))), iikae.store, probes)
    assert all(found[2:] == [True, True] for found in seen)
    assert seen[-1] == [True] * 4


def test_two_first_imports_at_once_both_land(tmp_path, iikae, start):
    files = [write(tmp_path, "a.txt", lines(NEW)), write(tmp_path, "b.txt", lines(NEW[500:] + OLD))]
    reports = [report_of(process) for process in [start("index", path) for path in files]]
    assert iikae.texts() == sorted(NEW + OLD)
    assert sum(report["added"] for report in reports) == len(NEW + OLD)


def test_two_replacements_at_once_never_mix(tmp_path, iikae, start):
    iikae.index(lines(OLD))
    corpora = [NEW, numbered(1200, "棚")]
    processes = [start("index", write(tmp_path, f"{n}.txt", lines(c)), "--replace") for n, c in enumerate(corpora)]
    assert iikae.texts() in [OLD, *corpora]
    succeeded = [corpus for corpus, process in zip(corpora, processes, strict=True) if process.wait(120) == 0]
    assert iikae.texts() in succeeded


def test_import_during_a_reindex_is_not_lost(tmp_path, iikae, start):
    iikae.index(lines(NEW))
    reindexing, added = start("reindex"), []
    while reindexing.poll() is None:
        text = f"{len(added)}番の棚はどこですか。"
        outcome = iikae("index", "-", input=text)
        assert outcome.exit_code == 0 or "again" in outcome.stderr
        added += [text] * (outcome.exit_code == 0)
        time.sleep(0.02)
    report_of(reindexing)
    assert added
    assert iikae.texts() == sorted(NEW + added)
