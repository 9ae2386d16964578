#!/bin/sh
# A manual in the three forms that agents use: llms.txt, chunks for a vector store, and the settings of an MCP server, which it prints.
# Run again, it looks for changes, and chunks.jsonl has only the pages that changed.
# Usage: manual-for-an-agent.sh URL [FLAG…]
set -e
dragline crawl "$@" --dir manual-crawl --refresh
dragline export llms --dir manual-crawl --out manual
dragline export chunks --dir manual-crawl --since last --out chunks.jsonl
echo "{ \"mcpServers\": { \"manual\": { \"command\": \"dragline\", \"args\": [\"mcp\", \"--dir\", \"$PWD/manual-crawl\"] } } }"
