"""Where an answer runs: in this process, a spawned one, or Linux's confined fork server."""
