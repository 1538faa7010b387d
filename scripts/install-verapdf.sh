#!/bin/sh
# Installs veraPDF, with which the tests validate PDF/A, from conda-forge into FOLDER/bin.
set -eu

folder=${1:?usage: $0 FOLDER}
if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "Install micromamba, or put verapdf on the PATH, and run this again." >&2
  exit 1
fi
echo "Installing verapdf"
"$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge verapdf
