"""What a learner runs: checks, the watcher and hints."""
