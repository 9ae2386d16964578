"""Scrapy with what this job does not need turned off. Each page is saved.

With links=xpath it takes links by XPath and keeps its own seen set, which is faster than Scrapy's LinkExtractor and duplicate filter.
"""
import re
from urllib.parse import urljoin

import scrapy
from scrapy.linkextractors import LinkExtractor


class Manuals(scrapy.Spider):
    name = "manuals"
    custom_settings = {
        "CONCURRENT_REQUESTS": 16,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "DOWNLOAD_DELAY": 0,
        "COOKIES_ENABLED": False,
        "RETRY_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "LOG_LEVEL": "ERROR",
    }

    def __init__(self, seed: str, links: str) -> None:
        super().__init__()
        self.start_urls = [seed]
        self.root = urljoin(seed, "/")
        self.seen = {seed}
        self.extractor = None if links == "xpath" else LinkExtractor(allow=f"^{re.escape(self.root)}")
        self.saved = open("pages", "wb")

    def parse(self, response):
        self.saved.write(response.body)
        if not isinstance(response, scrapy.http.HtmlResponse):
            return
        if self.extractor:
            yield from response.follow_all(self.extractor.extract_links(response))
            return
        for href in {href.partition("#")[0] for href in response.xpath("//a/@href").getall()}:
            url = response.urljoin(href)
            if url.startswith(self.root) and url not in self.seen:
                self.seen.add(url)
                yield scrapy.Request(url, dont_filter=True)
