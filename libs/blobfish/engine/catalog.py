"""The twins that are installed, found through the `blobfish.twins` entry point group."""

from functools import cache
from importlib.metadata import entry_points

from blobfish.twinkit import Twin

GROUP = "blobfish.twins"


@cache
def installed_twins() -> dict[str, Twin]:
    twins = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        twin = entry.load()
        if not isinstance(twin, Twin) or twin.key != entry.name:
            raise TypeError(f"the entry point {entry.name} = {entry.value} must be a Twin whose key is {entry.name!r}")
        twins[twin.key] = twin
    return twins
