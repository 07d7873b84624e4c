import gzip
import re
import shutil

import kenlm
import pytest

from iikae.errors import CorpusError, EngineError
from iikae.smt.loading import load_model
from iikae.smt.moses_export import export
from iikae.smt.moses_format import escape, unescape
from tests.smt.grammar import entries

TEXTS = [*(entry.text for entry in entries(20, seed=4, tagged=True)), "", "Ana|NP sees|X the|X <b>&[x]|N plant|N .|."]


@pytest.fixture(scope="module")
def exported(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("moses") / "export"
    export(model, TEXTS, folder)
    return folder


def test_the_decoder_gives_moses_own_translations_and_scores(shared_data):
    folder = shared_data / "moses"
    truth = dict(re.findall(r"(\w+) ?= ?(.*?) *\n", (folder / "truth" / "results.txt").read_text("utf-8")))
    results = load_model(folder).translate((folder / "to-translate.txt").read_text("utf-8").splitlines())
    assert [each.text for each in results] == [truth[f"TRANSLATION_{number}"] for number in range(1, 6)]
    assert [f"{each.score:.3f}" for each in results] == [truth[f"SCORE_{number}"] for number in range(1, 6)]


def test_an_export_decodes_as_the_model_with_its_context_features_does(model, exported):
    results = load_model(exported / "moses.ini").translate((exported / "input.txt").read_text().splitlines())
    for theirs, ours in zip(results, model.translate(TEXTS), strict=True):
        assert theirs.score == pytest.approx(ours.score, abs=1e-3)
        assert theirs.text.replace(" ", "").lower() == ours.text.replace(" ", "").lower()
    assert "<b>&[x]" in results[-1].text
    assert "||| &lt;b&gt;&amp;&#91;x&#93; |||" in gzip.decompress((exported / "phrase-table.gz").read_bytes()).decode()
    assert kenlm.Model(str(exported / "lm.arpa")).order == 3


def test_an_export_never_writes_over_other_files(model, exported):
    with pytest.raises(CorpusError, match="in use"):
        export(model, ["he|NP"], exported)


def test_escaping_round_trips():
    text = "a&amp;b | <c> 'd' \"e\" [f]"
    assert not set(escape(text)) & set("|<>'\"[]")
    assert unescape(escape(text)) == text


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("moses.ini", "PhraseDictionaryMemory", "PhraseDictionaryCompact", "PhraseDictionaryCompact is not supported"),
        ("moses.ini", "wbe-msd", "hier-msd", "reordering of type"),
        ("moses.ini", "output-factor=0", "output-factor=0,1", "factored"),
        ("moses.ini", "LM0=", "LM1=", "must give LM0 1 weights"),
        ("moses.ini", "path=lm.arpa", "path=other.arpa", "no file 'other.arpa'"),
        ("moses.ini", "path=reordering-table", "path=phrase-table", "line 1 is not .* with 6 scores"),
        ("lm.arpa", "\\end\\", "", "cut short"),
    ],
)
def test_a_model_that_would_be_misread_is_refused(exported, tmp_path, file, old, new, message):
    path = shutil.copytree(exported, tmp_path / "copy") / file
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(EngineError, match=message):
        load_model(path.parent)
