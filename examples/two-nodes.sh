#!/bin/sh
# One crawl on two nodes. Here both run on this machine; on two machines, ./archive must be a folder that they share.
# Usage: DRAGLINE_DB=postgres://… two-nodes.sh URL… [FLAG…]
set -e
: "${DRAGLINE_DB:?Set DRAGLINE_DB to the URL of a PostgreSQL database}"
dragline crawl "$@" --archive ./archive --node one &
first=$!
dragline crawl "$@" --archive ./archive --node two
wait "$first"
dragline status
