#!/usr/bin/env bash
# Rebuilds templates/mathjax/bundle.js.gz from MathJax's own npm packages. It needs Node.js.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
target=$here/../../templates/mathjax
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

npm install --silent --no-save --prefix . \
  @mathjax/src@4.1.3 @mathjax/mathjax-stix2-font@4.1.0 esbuild@0.28.2
cp "$here/parts.js" .
npx esbuild parts.js --bundle --minify --global-name=MathJax --log-level=warning \
  '--alias:#default-font=@mathjax/mathjax-stix2-font/js' --outfile=bundle.js
gzip --best --no-name <bundle.js >"$target/bundle.js.gz"
cp node_modules/@mathjax/src/LICENSE "$target/LICENSE-MathJax.txt"
