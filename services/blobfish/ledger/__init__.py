"""The record of every call to a twin."""
