"""Checks inside a running notebook, where the answers share a process with the checker."""
