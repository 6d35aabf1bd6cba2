"""`gfcore serve`: answer another program's requests."""

from contextlib import suppress

from gfcore.core.streams import take_standard_streams


def command() -> None:
    """Answer lines of JSON on standard input and output, until the input ends. Try {"call": "hello"}."""
    from gfcore.interop.serve import Server

    requests, replies = take_standard_streams()
    with suppress(OSError), requests, replies:  # a client that has gone needs no last reply
        Server().serve(requests, replies)
