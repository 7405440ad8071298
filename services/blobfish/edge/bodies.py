"""Reading a request's body, within the size limit both before and after decompression."""

import zlib
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from blobfish.contracts.world import Unreadable
from blobfish.twinkit import clipped

MAX_BODY_BYTES = 10 * 1024 * 1024

Receive = Callable[[], Awaitable[Any]]

_TOO_LARGE = Unreadable(True, "The body is larger than the limit of 10 MB, which also holds after decompression.")
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


async def read_body(headers: Mapping[str, str], receive: Receive) -> bytes | Unreadable:
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return _TOO_LARGE
    chunks, size, has_more = [], 0, "content-length" in headers or "transfer-encoding" in headers
    while has_more:
        event = await receive()
        if event["type"] != "http.request":
            return Unreadable(False, "The connection closed before the body ended.")
        chunks.append(event["body"])
        size, has_more = size + len(event["body"]), event.get("more_body", False)
        if size > MAX_BODY_BYTES:
            return _TOO_LARGE
    if size != int(headers.get("content-length", size)):
        return Unreadable(False, "The body is not as long as Content-Length says.")
    encoding = headers.get("content-encoding", "identity").lower()
    return b"".join(chunks) if encoding == "identity" or not size else _decompress(b"".join(chunks), encoding)


def _decompress(data: bytes, encoding: str) -> bytes | Unreadable:
    if encoding not in ("gzip", "x-gzip", "deflate"):
        return Unreadable(False, f"Content-Encoding {clipped(encoding)!r} is not supported. Use gzip or deflate.")
    stream = zlib.decompressobj(_GZIP_OR_ZLIB)
    try:
        body = stream.decompress(data, MAX_BODY_BYTES + 1)
    except zlib.error as error:
        return Unreadable(False, f"The body is not valid {encoding}: {error}.")
    if len(body) > MAX_BODY_BYTES:
        return _TOO_LARGE
    return (
        body
        if stream.eof and not stream.unused_data
        else Unreadable(False, f"The body is not one whole {encoding} stream.")
    )
