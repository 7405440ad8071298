"""Runs twins: owns shard files, admits callers, executes their calls and ships the records."""
