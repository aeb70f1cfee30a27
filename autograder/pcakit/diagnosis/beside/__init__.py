"""The part of a diagnosis that runs beside the answer, in its process and under its limits."""
