"""Turns a submitted file into the code that each exercise needs. Runs none of it."""
