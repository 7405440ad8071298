"""What a world's files can refuse."""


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
