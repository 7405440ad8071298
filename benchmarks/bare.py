"""The limit: an ASGI app that does nothing, on the server that the edge uses. Takes a port."""

import sys

import uvicorn

START = {"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"2")]}
BODY = {"type": "http.response.body", "body": b"{}"}


async def app(scope, receive, send):
    await send(START)
    await send(BODY)


if __name__ == "__main__":
    uvicorn.run(
        app,
        port=int(sys.argv[1]),
        loop="uvloop",
        http="httptools",
        lifespan="off",
        proxy_headers=False,
        log_level="error",
        server_header=False,
    )
