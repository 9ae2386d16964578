#!/bin/sh
# Lists a site's broken links with the pages that hold them, and exits with 1 if there are any, which suits CI.
# Usage: broken-links.sh URL [FLAG…]
set -e
dragline crawl "$@" --dir links-crawl --check-links --refresh
dragline report --dir links-crawl --fail
