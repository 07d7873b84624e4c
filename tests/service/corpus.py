"""What the service's tests share."""

import shlex
import sys
from pathlib import Path

from iikae import Entry, Indexer, Translation

KEY = "a-key-for-tests"
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script>'

MAP, TICKET, UMBRELLA = "地図をください。", "切符を買います。", "傘があります。"
HESITANT_MAP, HESITANT_TICKET = "えーと、地図をください。", "えーと、切符を買います。"
NO_TICKET = "切符を買いません。"

ENTRIES = [
    Entry(MAP, (Translation("Could I have a map?", "en"), Translation("請給我地圖。", "zh-tw")), ("desk",)),
    Entry(TICKET, (), ("station",)),
    Entry("明日、切符を買います。", (Translation("I will buy a ticket tomorrow.", "en"),), ("station",)),
    Entry("窓を開けます。", (Translation("I will open the window.", "en"),)),
    Entry("往復/片道\nどちらですか。", (Translation("Return or single?", "en"),)),
    Entry(f"看板を見ます。{MARKUP}", (Translation(MARKUP, "en"),), ("<i>tag</i>",)),
]
INPUTS = [HESITANT_MAP, MAP, NO_TICKET, "明日、駅で切符を買います。", f"{HESITANT_MAP}雨です。", "象", "", "あ" * 4001]


def fill(store):
    with Indexer(store, workers=1) as indexer:
        indexer.add(ENTRIES)
    return store


def engine_spec(folder):
    return "command:" + shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("engine.py")), str(folder)])
