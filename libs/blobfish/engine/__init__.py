"""Runs twins over world state, with no server: the part of the pipeline that every surface shares."""
