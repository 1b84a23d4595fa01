"""PDF. liteparse finds each page's words, rules and fields. These files make tables and paragraphs of them."""

from .worker import read

__all__ = ["read"]
