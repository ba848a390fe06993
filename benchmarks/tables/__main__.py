"""Rewrites the docs' tables: python -m benchmarks.tables"""

from benchmarks import store
from benchmarks.tables import PAGES, filled

for page in PAGES:
    store.write(page, filled(page.read_text("utf-8")))
