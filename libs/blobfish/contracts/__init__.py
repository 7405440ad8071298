"""The structs that cross a process boundary: the HTTP API's bodies, and the messages between services."""
