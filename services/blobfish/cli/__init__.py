"""The `blobfish` command. Server code is imported only by the commands that run it."""
