#!/bin/sh
# Installs a program that pip cannot: pango (for PDFs), or poppler or chromium (for tests).
set -eu

case "$1" in
  pango) debian="libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0" fedora=pango ;;
  poppler) command -v pdftotext >/dev/null && exit 0; debian=poppler-utils fedora=poppler-utils ;;
  chromium) command -v chromium >/dev/null && exit 0; debian="chromium chromium-driver" fedora=chromium ;;
  *) echo "usage: $0 pango|poppler|chromium" >&2; exit 2 ;;
esac

sudo=$([ "$(id -u)" = 0 ] || echo sudo)
echo "Installing $1"
if command -v apt-get >/dev/null; then
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $debian >/dev/null
elif command -v dnf >/dev/null; then
  $sudo dnf install -y -q $fedora
elif command -v brew >/dev/null; then
  brew install "$1"
else
  echo "Install $1 with your system's package manager, and run this again." >&2
  exit 1
fi
