"""Each server's official client behind one method. Neither client will talk to the other's server."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

import elasticsearch
from elasticsearch import ApiError, Elasticsearch

from iikae.errors import StoreError, needs_extra
from iikae.stores.server.address import authorization, ca_certs

JSON, NDJSON = "application/json", "application/x-ndjson"
_CONNECTIONS = 64
_OPENSEARCH_REFUSAL = "no permissions for ["


class Reply(NamedTuple):
    status: int
    body: Any


class NoReplyError(Exception):
    """The message completes "the server ...", and never holds a client's own words, which can quote headers."""

    def __init__(self, message: str, may_pass: bool = True) -> None:
        super().__init__(message)
        self.may_pass = may_pass


_TIMED_OUT = "did not answer in time (IIKAE_ES_TIMEOUT sets the seconds)"
_UNREACHABLE = "cannot be reached; check that it is running, and whether it speaks http or https"
_UNTRUSTED = "failed the TLS handshake; check that it speaks https, and name its CA's file in IIKAE_ES_CA_CERTS"
_NOT_A_SERVER = "does not answer as Elasticsearch or OpenSearch would; check the host and port"


class Client(Protocol):
    def send(self, method: str, path: str, body: bytes | None, content_type: str, timeout: float) -> Reply: ...

    def close(self) -> None: ...


class ElasticClient:
    def __init__(self, nodes: list[str]) -> None:
        options: dict[str, Any] = {"ca_certs": ca_certs()} if nodes[0].startswith("https") and ca_certs() else {}
        # The client's own retries never pause, so they serve only to try each node once.
        self._client = Elasticsearch(
            nodes, max_retries=len(nodes) - 1, retry_on_status=(), connections_per_node=_CONNECTIONS, **options
        )
        self._headers = {"accept": JSON, **authorization()}
        self._with_timeout: dict[float, Elasticsearch] = {}

    def greet(self, timeout: float) -> tuple[Reply, bool]:
        """`GET /`, and whether Elasticsearch answered. It goes by the transport, which any server understands."""
        with self._no_reply():
            meta, body = self._client.transport.perform_request(
                "GET", "/", headers=self._headers, request_timeout=timeout, retry_on_status=()
            )
        return Reply(meta.status, body), meta.headers.get("x-elastic-product") == "Elasticsearch"

    def send(self, method: str, path: str, body: bytes | None, content_type: str, timeout: float) -> Reply:
        if timeout not in self._with_timeout:
            self._with_timeout[timeout] = self._client.options(request_timeout=timeout)
        headers = {**self._headers, "content-type": content_type} if body else self._headers
        with self._no_reply():
            try:
                response = self._with_timeout[timeout].perform_request(method, path, headers=headers, body=body)
            except ApiError as error:
                return Reply(error.meta.status, error.body)
        return Reply(response.meta.status, response.body)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _no_reply(self) -> Iterator[None]:
        try:
            yield
        except elasticsearch.ConnectionTimeout:
            raise NoReplyError(_TIMED_OUT) from None
        except elasticsearch.SSLError:
            raise NoReplyError(_UNTRUSTED, may_pass=False) from None
        except elasticsearch.SerializationError:
            raise NoReplyError(_NOT_A_SERVER, may_pass=False) from None
        except elasticsearch.TransportError:
            raise NoReplyError(_UNREACHABLE) from None


class OpenSearchClient:
    def __init__(self, nodes: list[str]) -> None:
        with needs_extra("opensearch"):
            import opensearchpy

        self._errors = opensearchpy.exceptions
        self._client = opensearchpy.OpenSearch(
            nodes, max_retries=len(nodes) - 1, retry_on_status=(), pool_maxsize=_CONNECTIONS, ca_certs=ca_certs()
        )
        self._headers = authorization()

    def send(self, method: str, path: str, body: bytes | None, content_type: str, timeout: float) -> Reply:
        headers, errors = {**self._headers, "content-type": content_type}, self._errors
        try:
            return Reply(200, self._client.transport.perform_request(method, path, None, body, timeout, (), headers))
        except errors.ConnectionTimeout:
            raise NoReplyError(_TIMED_OUT) from None
        except errors.SSLError:
            raise NoReplyError(_UNTRUSTED, may_pass=False) from None
        except errors.ConnectionError:
            raise NoReplyError(_UNREACHABLE) from None
        except errors.SerializationError:
            raise NoReplyError(_NOT_A_SERVER, may_pass=False) from None
        except errors.TransportError as error:
            return Reply(int(error.status_code), error.info)

    def close(self) -> None:
        self._client.close()


def open_client(nodes: list[str], timeout: float) -> Client | Reply:
    """Ask the server which it is. A Reply is its refusal to say."""
    elastic = ElasticClient(nodes)
    chosen: Client | Reply | None = None
    try:
        chosen = _choose(elastic, nodes, *elastic.greet(timeout))
        return chosen
    finally:
        if chosen is not elastic:
            elastic.close()


def _choose(elastic: ElasticClient, nodes: list[str], reply: Reply, is_elastic: bool) -> Client | Reply:
    version = reply.body.get("version") if isinstance(reply.body, dict) else None
    version = version if isinstance(version, dict) else {}
    # A user who may read an index need not be allowed to ask for the version. Such a refusal has no product header,
    # so only its wording tells the servers apart.
    if reply.status == 403:
        return OpenSearchClient(nodes) if _OPENSEARCH_REFUSAL in str(reply.body) else elastic
    if reply.status in (401, 429) or reply.status >= 500:
        return reply
    if version.get("distribution") == "opensearch":
        return OpenSearchClient(nodes)
    major = str(version.get("number")).partition(".")[0]
    numbered = "lucene_version" in version and version.get("build_flavor") != "serverless"  # That one always says 8.11.
    if numbered and major.isdecimal() and int(major) < 9:
        raise StoreError(f"{nodes[0]} is Elasticsearch {version['number']}; iikae needs version 9, or OpenSearch 3")
    if not is_elastic:
        raise NoReplyError(_NOT_A_SERVER, may_pass=False)
    return elastic
