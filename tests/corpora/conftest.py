import json

import pytest


class Shell:
    """The `iikae` command on one store."""

    def __init__(self, run, store):
        self.store, self._run = str(store), run

    def __call__(self, *arguments, input=None):
        return self._run(*arguments, "--store", self.store, input=input)

    def json(self, *arguments, input=None):
        outcome = self(*arguments, "--json", input=input)
        assert outcome.exit_code == 0, outcome.stderr
        return [json.loads(line) for line in outcome.stdout.split("\n")[:-1]]

    def index(self, content, *arguments):
        [report] = self.json("index", "-", *arguments, input=content)
        return report["added"], report["present"], report["skipped"]

    def entries(self, *arguments):
        outcome = self("export", *arguments)
        assert outcome.exit_code == 0, outcome.stderr
        entries = [json.loads(line) for line in outcome.stdout.split("\n")[:-1]]
        del entries[0]["store"]
        return entries

    def texts(self, *arguments):
        return sorted(entry["text"] for entry in self.entries(*arguments))


@pytest.fixture
def iikae(run, store):
    return Shell(run, store)


@pytest.fixture
def embedded(run, tmp_path):
    return Shell(run, tmp_path / "corpus.iikae")
