#!/usr/bin/env bash
# Installs Windows Python under Wine in the folder DIR, for test_windows.py.
# Needs micromamba, pip and Wine (on Debian: apt-get install wine wine64).
set -euo pipefail
mkdir -p "${1:?usage: set_up_wine.sh DIR}"
cd "$1"

if [ ! -f win/python.exe ]; then
  micromamba create -y -p "$PWD/win" --platform win-64 -c conda-forge python=3.12
fi
rm -rf win/lib win/DLLs/_wmi.pyd  # a lower-case twin of Lib, and a module that Wine 8 cannot load
python3 -m pip install --quiet --target win/Lib/site-packages --no-compile \
  --platform win_amd64 --python-version 3.12 --only-binary=:all: \
  numpy==2.1.3 pandas==2.2.3 scikit-learn==1.6.1 scipy==1.16.3 matplotlib==3.10.0 pytest==8.4.2 \
  colorama jinja2 latex2mathml markdown-it-py mdit-py-plugins nh3 openpyxl psutil tqdm tzdata
# Wine 8 has only a stub of this call, which shutil would otherwise use.
echo 'import _winapi; vars(_winapi).pop("CopyFile2", None)' > win/Lib/site-packages/sitecustomize.py

export WINEPREFIX="$PWD/prefix" WINEDEBUG=-all
wine wineboot -i
wine winecfg -v win10
echo "To run pcakit by hand there, set WINEDLLOVERRIDES=ucrtbase=n,b."
echo "Now run: PCAKIT_WINE_PYTHON=$PWD/win/python.exe pytest tests/sandboxes/test_windows.py"
