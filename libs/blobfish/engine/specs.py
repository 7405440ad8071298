"""A twin's declaration and its changes, in the API's terms."""

from collections.abc import Iterable

import msgspec

from blobfish.contracts import api
from blobfish.state.log import Change
from blobfish.twinkit import Twin


def table_specs(twin: Twin) -> list[api.TableSpec]:
    return [api.TableSpec(table.name, table.about, list(table.key)) for table in twin.tables if not table.bookkeeping]


def catalog_entry(twin: Twin) -> api.CatalogEntry:
    entities = [table.name for table in table_specs(twin)]
    return api.CatalogEntry(twin.key, twin.slug, twin.name, twin.about, len(twin.operations), entities)


def twin_spec(twin: Twin) -> api.TwinSpec:
    operations = [
        api.OperationSpec(
            id=operation.id,
            tool=twin.tool_name(operation) if operation.tool else None,
            methods=list(operation.methods),
            path=operation.path,
            writes=operation.writes,
            description=operation.description,
            input_schema=operation.input_schema,
            ignored_parameters=sorted(operation.ignores),
            refused_parameters=sorted(operation.refused),
        )
        for operation in twin.operations.values()
    ]
    actors = [actor.name for actor in twin.actors]
    return api.TwinSpec(twin.key, twin.name, twin.about, actors, table_specs(twin), operations)


def row_changes(changes: Iterable[Change]) -> list[api.RowChange]:
    return [
        api.RowChange(
            change.service,
            change.table,
            change.row_id,
            "insert" if change.before is None else "delete" if change.after is None else "update",
            msgspec.json.decode(change.before or "null"),
            msgspec.json.decode(change.after or "null"),
        )
        for change in changes
    ]
