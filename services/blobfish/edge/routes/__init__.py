"""The platform's routes. Each turns a request into a message, and leaves the decisions to the service that gets it."""

from litestar.types import ControllerRouterHandler

from blobfish.edge.routes import environments, keys, server, services, sessions

ROUTES: list[ControllerRouterHandler] = [
    *server.ROUTES,
    keys.ROUTER,
    environments.ROUTER,
    sessions.ROUTER,
    services.ROUTER,
]
