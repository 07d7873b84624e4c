"""What the server sends does not grow with the number of entries that share a text, a meaning or a score."""

import json

from iikae import Entry, Indexer, Retriever
from iikae.entries import Translation
from iikae.retriever.settings import Settings

SETTINGS = ("safe", "paper", Settings.of("paper", search="open"))


def crowds(start, stop):
    for number in range(start, stop):
        yield Entry("Thank you.", (Translation("Danke.", "de"),), (f"customer={number}",))
        yield Entry("Open the door" + f"{number:012b}".replace("0", ".").replace("1", "!"))
        yield Entry(f"Call room {number + 1000} for me.")


def test_four_times_the_crowd_is_the_same_reply(url, name, relay, tmp_path):
    received, sizes = [], []

    def measured(request):
        status, answer = relay.forward(request)
        received.append(len(json.dumps(answer)))
        return status, answer

    relay.handle = measured
    inputs = ["thank you", "open the door", "call room 7 for me"]
    for start, stop in [(0, 600), (600, 2400)]:
        for store in (url, tmp_path / "store"):
            Indexer(store, "en", workers=1).add(crowds(start, stop))
        received.clear()
        for settings in SETTINGS:
            with Retriever(f"{relay.url}/{name}", settings) as server, Retriever(tmp_path / "store", settings) as local:
                found, expected = ([r.to_json() for r in each.retrieve_many(inputs, 2)] for each in (server, local))
            assert found == expected and found[0]["substitute"] == "Thank you."
        sizes.append(sum(received))
    assert sizes[1] < 1.2 * sizes[0]
