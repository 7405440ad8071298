"""What services stand on. The database, the bus and jobs each have an embedded and a server adapter."""
