"""What a world's files can refuse."""

import apsw


class UnknownSession(LookupError):
    pass


class UnknownStep(LookupError):
    pass


class NewerFormat(Exception):
    """The file was written by a later release."""


class Fenced(Exception):
    """Another process has claimed the shard, so this one may no longer write to it."""


class Locked(Exception):
    """Another process holds the shard's write lock."""


class ReadOnly(Exception):
    """An operation that is declared as a read tried to write."""


STORAGE_ERRORS = (Fenced, Locked, apsw.FullError, apsw.IOError, apsw.BusyError)
"""Failures that are no fault of the call, and after which it has written nothing."""

DAMAGE_ERRORS = (apsw.NotADBError, apsw.CorruptError, apsw.CantOpenError)
