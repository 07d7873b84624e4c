"""A load generator that costs far less than the server it measures, which HTTP libraries do not."""

import asyncio
import json
import re
import time
from itertools import cycle

import uvloop

_LENGTH = re.compile(rb"content-length: (\d+)")


def post(path, body):
    content = json.dumps(body, ensure_ascii=False).encode()
    head = (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(content)}"
    )
    return head.encode() + b"\r\n\r\n" + content


class _Client(asyncio.Protocol):
    """One keep-alive connection, which sends its next request when the last is answered."""

    def __init__(self, requests, on_answer, is_over):
        self.requests, self.on_answer, self.is_over = requests, on_answer, is_over
        self.done = asyncio.get_running_loop().create_future()

    def connection_made(self, transport):
        self.transport = transport
        self.send()

    def send(self):
        self.number, request = next(self.requests)
        self.received, self.sent_at = b"", time.perf_counter()
        self.transport.write(request)

    def data_received(self, data):
        self.received += data
        head, complete, body = self.received.partition(b"\r\n\r\n")
        if complete and len(body) == int(_LENGTH.search(head)[1]):
            self.on_answer(self.number, int(head[9:12]), body, self.sent_at, time.perf_counter())
            if self.is_over():
                self.done.set_result(None)
                self.transport.close()
            else:
                self.send()

    def connection_lost(self, error):
        if not self.done.done():
            self.done.set_exception(error or ConnectionError("the service hung up"))


def load(port, requests, clients, on_answer, is_over):
    """Send the requests round and round. `on_answer` gets each one's number, status, body and two times."""

    async def main():
        loop, numbered = asyncio.get_running_loop(), cycle(enumerate(requests))
        connections = [
            await loop.create_connection(lambda: _Client(numbered, on_answer, is_over), "127.0.0.1", port)
            for _ in range(clients)
        ]
        await asyncio.gather(*(client.done for _, client in connections))

    uvloop.run(main())
