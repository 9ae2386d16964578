#!/bin/sh
# A shop as a table. One product's values are enough for Dragline to learn where they stand on the other pages.
# The example below is for the sample site: put in a page of your own shop, and the values as that page shows them.
# Usage: shop-to-csv.sh URL [FLAG…]
set -e
dragline crawl "$@" --dir shop-crawl

cat > examples.jsonl <<END
{"source": "${1}item/hemp-rope-10-mm", "values": {"name": "Hemp rope 10 mm", "price": "\$38.00", "sku": "HEMP-10"}}
END
dragline learn --dir shop-crawl --examples examples.jsonl --out schema.json
dragline export records --dir shop-crawl --schema schema.json --only '*/item/*' --format csv --out products.csv
