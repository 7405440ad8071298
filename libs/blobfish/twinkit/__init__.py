"""Everything a twin is made of. It names no vendor and touches no database, network, clock or randomness."""

from blobfish.twinkit.call import EPOCH, Call, Seeding
from blobfish.twinkit.dialect import Dialect, Fault
from blobfish.twinkit.ids import Draw, prefixed
from blobfish.twinkit.params import Invalid, doc
from blobfish.twinkit.query import Field, matching
from blobfish.twinkit.routes import Operation, Routes
from blobfish.twinkit.table import Rows, Table
from blobfish.twinkit.twin import Actor, Twin
from blobfish.twinkit.wire import Malformed, Refusal, Reply, Request

__all__ = [
    "EPOCH",
    "Actor",
    "Call",
    "Dialect",
    "Draw",
    "Fault",
    "Field",
    "Invalid",
    "Malformed",
    "Operation",
    "Refusal",
    "Reply",
    "Request",
    "Routes",
    "Rows",
    "Seeding",
    "Table",
    "Twin",
    "doc",
    "matching",
    "prefixed",
]
