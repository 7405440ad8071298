"""The process that a deployment reserves for webhooks. It has no features."""
