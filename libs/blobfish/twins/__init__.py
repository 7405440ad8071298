"""The built-in twins. The catalog finds them by entry point, as it finds any other."""
