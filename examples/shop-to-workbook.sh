#!/bin/sh
# A shop as an Excel workbook, with a row for each variant of each product and no rules to write.
# Usage: shop-to-workbook.sh URL [FLAG…]
set -e
dragline crawl "$@" --dir shop-crawl
dragline export products --dir shop-crawl --out products.xlsx
