"""Formats result records. Decides nothing."""
