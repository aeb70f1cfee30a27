#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Its own Python is left as it is.
set -euo pipefail
home="${AUTOGRADER:-/autograder}"

python=""
for candidate in python3.14 python3.13 python3.12 python3.11 python3; do
  if "$candidate" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    python="$candidate"
    break
  fi
done
if [ -z "$python" ]; then
  python3 -m pip install --quiet --target "$home/uv" uv
  export UV_PYTHON_INSTALL_DIR="$home/python"
  "$home/uv/bin/uv" python install 3.12
  python="$("$home/uv/bin/uv" python find 3.12)"
fi

"$python" -m venv "$home/venv"
"$home/venv/bin/python" -m pip install --quiet -r "$home/source/requirements.txt"
"$home/venv/bin/python" -c 'import matplotlib.pyplot'  # builds the font cache once, not per run
