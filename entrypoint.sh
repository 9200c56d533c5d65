#!/bin/sh
# The working directory holds a stranger's files, so -I keeps it (and PYTHONPATH) off Python's import path.
set -eu

installed=$(command -v code-context || true)
for python in "${installed:+$(dirname "$(readlink -f "$installed")")/python}" "$(dirname "$0")/.venv/bin/python"; do
    if [ -x "$python" ]; then
        exec "$python" -I -u -m code_context action "$@"
    fi
done
if [ -n "$installed" ]; then
    # A script outside a virtual environment. Python puts the script's folder on the path, not the working directory.
    unset PYTHONPATH
    PYTHONUNBUFFERED=1 exec "$installed" action "$@"
fi
exec python3 -I -u -m code_context action "$@"
