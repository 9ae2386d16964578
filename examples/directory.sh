#!/bin/sh
# A directory of businesses: one row for each row of a CSV file, with its own id, from a few pages of each site.
# The file below has the sample site twice and a row with no site. Put your own list in its place.
# Usage: directory.sh URL [FLAG…]
set -e
site=$1
shift
cat > sites.csv <<END
id,website
R1,$site
R2,${site#http://}
R3,N/A
END
dragline crawl --seeds sites.csv --max-pages-per-seed 3 --look-for contact,kontakt,impressum "$@" --dir directory-crawl
dragline export businesses --dir directory-crawl --fields input.id,name,phone,address,openingHours --out directory.csv
