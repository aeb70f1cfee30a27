"""Says what is wrong with an answer, from public examples alone."""

# A confined worker cannot read the engine, so the modules that run in one are imported ahead.
WORKER_MODULES = ("pcakit.diagnosis.facts", "pcakit.diagnosis.beside.investigation")
