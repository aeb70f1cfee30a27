"""One module per command: `configure(parser)` and `run(args)`, which imports what it needs."""
