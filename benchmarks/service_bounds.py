"""The dearest requests on both sides of the stated limits, under a cap on memory, while another client keeps asking."""

import resource
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil

from benchmarks.service_soak import private_megabytes
from tests.service.process import Service

MOST_MEGABYTES = 1000
MOST_SECONDS = 300
CAP_BYTES = 2 << 30  # On the heap, where the threads' stacks and the libraries' reserves count too.


def dear_requests(inputs):
    ring = inputs * (50_000 // len(inputs) + 1)
    long = ["".join(filter(str.isalpha, "".join(ring[at : at + 500])))[:4000] for at in range(0, 10_000, 100)]
    passages = [" ".join(ring[at : at + 500])[:4000] for at in range(0, 10_000, 100)]
    tiny = [(f"{chr(0x4E00 + number)}。" * 2000) for number in range(340)]
    paper = {"preset": "paper", "top": 1000}
    return {
        "100 × 4,000 characters, paper, top 1000": ("retrieve", long, paper),
        "2 × 4,000 characters, paper, top 1000": ("retrieve", long[:2], paper),
        "2 × 4,000 characters, open, top 1000": ("retrieve", long[:2], {"search": "open", "top": 1000}),
        "1 × 4,000 characters, open, top 30": ("retrieve", long[:1], {"search": "open", "top": 30}),
        "100 short, open, dice3": ("retrieve", ring[:100], {"search": "open", "measure": "dice3"}),
        "25 short, open, top 1000": ("retrieve", ring[:25], {"search": "open", "top": 1000}),
        "5,000 short": ("retrieve", ring[:5000], {}),
        "100 passages of 4,000 characters": ("retrieve", passages, {}),
        "340 × 2,000 sentences, translate": ("translate", tiny, {}),
        "10 × 2,000 sentences, translate": ("translate", tiny[:10], {}),
        "100 passages, translate": ("translate", passages, {}),
        "100 passages, gaps": ("gaps", passages, {}),
        "100 × 4,000 characters, analyze": ("analyze", long, {}),
    }


def bounds(store, inputs):
    """Prints what each request took, and returns whether all stayed within the bounds."""
    passed = True
    print(f"  {'request':42}{'status':>7}{'seconds':>9}{'reply MB':>10}{'peak MB':>9}{'slowest other, ms':>19}")
    with Service("--store", store) as service, ThreadPoolExecutor(1) as pool:
        process = psutil.Process(service.process.pid)
        process.rlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        for preset in ("safe", "paper"):
            service.client.post("/v1/retrieve", json={"sentences": inputs[:1], "preset": preset, "search": "open"})
        for name, (route, texts, options) in dear_requests(inputs).items():
            url, body = f"{service.url}/v1/{route}", {"sentences": texts, **options}
            under_way = pool.submit(httpx.post, url, json=body, timeout=MOST_SECONDS, trust_env=False)
            peak = slowest = 0
            while not (peak and under_way.done()):
                others = service.client.get("/health"), service.client.post("/v1/retrieve", json={"sentences": ["1"]})
                passed &= all(other.is_success for other in others)
                slowest = max(slowest, *(other.elapsed.total_seconds() for other in others))
                peak = max(peak, private_megabytes(process))
                time.sleep(0.01)
            reply = under_way.result()
            passed &= reply.status_code in (200, 413) and peak < MOST_MEGABYTES
            figures = f"{reply.elapsed.total_seconds():9.2f}{len(reply.content) / 1e6:10.1f}{peak:9.0f}"
            print(f"  {name:42}{reply.status_code:7}{figures}{slowest * 1000:19.0f}", flush=True)
    return passed
