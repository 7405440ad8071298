"""The process that a deployment reserves for policy. It has no features."""
