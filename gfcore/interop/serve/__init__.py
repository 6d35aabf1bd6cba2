"""gfcore for programs in other languages: a line of JSON in, and a line of JSON out. See docs/serve.md."""

from gfcore.interop.serve.protocol import Server

__all__ = ["Server"]
