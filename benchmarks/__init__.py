"""Timings of the product. Each module has `run(bench)`, and is named in `__main__.py`."""
