"""The small changes that the search tries. They know Python and its libraries, and no exercise."""
