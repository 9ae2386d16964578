#!/bin/sh
# A manual as a folder of Markdown files, with the links between them kept.
# Usage: manual-to-markdown.sh URL [FLAG…]
set -e
dragline crawl "$@" --dir manual-crawl --format markdown --out manual
