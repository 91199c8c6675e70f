# shellcheck shell=bash
# Installs schemathesis and the Python linters under target/, and puts them on PATH.

tools=$PWD/target/api-tools
if ! cmp --silent scripts/api/requirements.txt "$tools/installed"; then
    python3 -m venv --clear "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check --requirement scripts/api/requirements.txt
    cp scripts/api/requirements.txt "$tools/installed"
fi
PATH=$tools/bin:$PATH
