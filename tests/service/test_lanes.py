import asyncio
import random

from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.exceptions import HTTPException

from iikae.service.lanes import MAX_PENDING, Lane, Merger


def merged(requests, quick, pauses=0):
    """Each request's answer or error, and the batches that were run."""
    batches, lane = [], Lane("test", 2)

    def work(key, texts):
        batches.append(texts)
        if "bad" in texts:
            raise ValueError(key)
        return [f"{key}:{text}" for text in texts]

    async def main():
        merger, chance = Merger(work, lane, 2, quick), random.Random(0)

        async def ask(key, texts):
            for _ in range(chance.randint(0, pauses)):
                await asyncio.sleep(0)
            return await merger.submit(key, texts)

        return await asyncio.wait_for(asyncio.gather(*(ask(*each) for each in requests), return_exceptions=True), 20)

    try:
        return asyncio.run(main()), batches
    finally:
        lane.close()


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 3), st.lists(st.sampled_from(["a", "b", "c", "d", "bad"]), max_size=3))),
    st.booleans(),
)
def test_each_request_gets_its_own_answer_or_its_own_error(requests, quick):
    for (key, texts), answer in zip(requests, merged(requests, quick, pauses=5)[0], strict=True):
        assert isinstance(answer, ValueError) if "bad" in texts else answer == [f"{key}:{text}" for text in texts]


def test_requests_that_wait_together_share_batches_and_a_flood_is_turned_away():
    answers, batches = merged([(0, [str(number)]) for number in range(MAX_PENDING + 3)], quick=False)
    assert answers[:MAX_PENDING] == [[f"0:{number}"] for number in range(MAX_PENDING)]
    assert [error.status_code for error in answers if isinstance(error, HTTPException)] == [429] * 3
    assert len(batches) <= 10
