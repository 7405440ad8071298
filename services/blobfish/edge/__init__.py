"""The only public port. It frames and routes requests, and stores nothing."""
