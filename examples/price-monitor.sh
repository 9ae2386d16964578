#!/bin/sh
# Prints each price and each stock level that has changed since the last run, and at first all of them. For cron:
#   0 6 * * * cd ~/prices && price-monitor.sh https://shop.example/ >> prices.jsonl
# Usage: price-monitor.sh URL [FLAG…]
set -e
dragline crawl "$@" --dir price-crawl --refresh
dragline export changes --dir price-crawl --fields product.price,product.availability --since last
