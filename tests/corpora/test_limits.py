"""Each oversized or hostile file is read in a process whose memory and CPU time are capped."""

import gzip
import io
import socket
import subprocess
import sys
import zipfile

import pytest

from iikae.errors import CorpusError
from tests.corpora.samples import PAIRS, WRITERS, read, tmx, write

READ_UNDER_A_CAP = """
import resource, sys
from iikae.errors import CorpusError
from iikae.indexer.readers import read_corpus

def status(field):
    return int(open("/proc/self/status").read().split(field)[1].split()[0]) * 1024

resource.setrlimit(resource.RLIMIT_AS, (status("VmSize:") + (400 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        print(sum(1 for _ in read_corpus([path], "ja")), status("VmHWM:"))
    except CorpusError as error:
        print(error)
"""


def capped(*paths):
    if sys.platform != "linux":
        pytest.skip("the caps need Linux")
    done = subprocess.run([sys.executable, "-c", READ_UNDER_A_CAP, *paths], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def with_doctype(doctype, segment):
    return tmx([(segment,)], markup=True).replace("<tmx", f"<!DOCTYPE tmx {doctype}>\n<tmx")


def workbook_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (40 << 20))
    return file.getvalue()


def test_files_past_a_limit_are_refused(tmp_path):
    laughs = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    cases = {
        "laughs.tmx": (with_doctype(f"[{laughs}]", "&e12;"), "amplification"),
        "wide.tmx": (with_doctype(f'[<!ENTITY e "{"a" * 100_000}">]', "&e;" * 100_000), "amplification"),
        "deep.tmx": (tmx([("<hi>" * 100_000 + "</hi>" * 100_000,)], markup=True), "depth"),
        "unit.tmx": (tmx([("<hi>word word</hi>" * 700_000,)], markup=True), "10 MiB"),
        "bomb.txt.gz": (gzip.compress(b"a" * (1 << 20) + b"\n") * 10_000, "200 times its size"),
        "bomb.xlsx": (workbook_bomb(), "200 times its size"),
        "line.txt": (b"a" * 33_000_000, "line.txt:1: the line is past the limit"),
        "deep.jsonl": ('{"ja":' + "[" * 200_000, "deep.jsonl:1:"),
        "long.po": ('msgid "a"\nmsgstr ""\n' + '"a"\n' * 200_000, "100,000 lines"),
    }
    messages = capped(*(write(tmp_path, name, content) for name, (content, _) in cases.items()))
    for message, (_, expected) in zip(messages, cases.values(), strict=True):
        assert expected in message


def test_awkward_files_below_the_limits_are_read(tmp_path):
    cases = {
        "open-quotes.tsv": ("ja\ten\n" + 'はい\t"Yes\n' * 20_000, 20_000),
        "quotes.tsv": ("ja\ten\nはい\t" + '"' * 1_000_001 + "\n", 1),
        "cell.csv": ("ja,en\n" + "あ" * 1_000_000 + ",a\nはい,Yes\n", 2),
        "columns.csv": ("ja,en" + "," * 16_000 + "\n" + "はい,Yes\n" * 300, 300),
        "nested.tmx": (tmx([("<hi>" * 240 + "奥" + "</hi>" * 240,)], markup=True), 1),
        "codes.tmx": (tmx([("あ<ph/>" * 50_000,)], markup=True), 1),
    }
    results = capped(*(write(tmp_path, name, content) for name, (content, _) in cases.items()))
    assert [result.split()[0] for result in results] == [str(count) for _, count in cases.values()]


@pytest.mark.parametrize("extension", ["tsv", "jsonl", "tmx", "xlf", "po"])
def test_memory_does_not_grow_with_the_file(tmp_path, extension):
    pairs = [(ja * 20, en * 20) for ja, en in PAIRS]
    small, large = (write(tmp_path, f"{n}.{extension}", WRITERS[extension](pairs * n)) for n in (800, 2400))
    (_, before), (count, after) = (map(int, capped(path)[0].split()) for path in (small, large))
    assert count == 7200
    assert after - before < (large.stat().st_size - small.stat().st_size) / 3


def test_entities_and_dtds_are_never_fetched(tmp_path):
    secret = write(tmp_path, "secret.txt", "秘密")
    dtd = write(tmp_path, "tmx.dtd", '<!ENTITY e "秘密">')
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/x"
        assert read(write(tmp_path, "a.tmx", with_doctype(f'SYSTEM "{url}"', "はい")))[0] == [("はい", [])]
        for doctype in (
            f'[<!ENTITY e SYSTEM "{secret.as_uri()}">]',
            f'[<!ENTITY e SYSTEM "{url}">]',
            f'[<!ENTITY % p SYSTEM "{dtd.as_uri()}"> %p;]',
            f'SYSTEM "{dtd.as_uri()}"',
        ):
            with pytest.raises(CorpusError, match="not defined"):
                read(write(tmp_path, "a.tmx", with_doctype(doctype, "あ&e;")))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert read(write(tmp_path, "a.tmx", with_doctype('[<!ENTITY e "自社">]', "&e;です")))[0] == [("自社です", [])]
