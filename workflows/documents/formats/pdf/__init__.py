"""PDF. liteparse finds the words and lays out each page. These files mend what it leaves, and join the pages."""

from .worker import read

__all__ = ["read"]
