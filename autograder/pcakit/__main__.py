import os
import sys

if __name__ == "__main__":
    # `python -m` imports from the current folder first, and that may hold submissions.
    sys.path[:] = [folder for folder in sys.path if folder != os.getcwd()]  # noqa: PTH109

    from pcakit.cli import run

    run()
