"""Turns each request line into a call on a session, and its result or its error into a reply line."""

import inspect
import json
import warnings
from collections.abc import Iterator
from typing import IO, Any

from gfcore.core.checks import one_of, whole_number
from gfcore.core.errors import ArgumentError, GfcoreWarning
from gfcore.core.text import likely_meant
from gfcore.interop.serve.session import CALLS, VERSION, Session

MAX_LINE_BYTES = 4 * 2**20


def _number(text: str) -> float:
    """Some languages, GDScript among them, write 3 as 3.0."""
    value = float(text)
    return int(value) if value.is_integer() else value


_DECODER = json.JSONDecoder(parse_float=_number)
_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False)
_PARAMETERS = {name: list(inspect.signature(getattr(Session, name)).parameters.values())[1:] for name in CALLS}
_KNOWN = {name: {each.name for each in parameters} for name, parameters in _PARAMETERS.items()}
_NEEDED = {name: {each.name for each in listed if each.default is each.empty} for name, listed in _PARAMETERS.items()}


class Server:
    """Answers the requests of one client, in order.

    Example:
        >>> Server().answer(b'{"id": 7, "call": "route"}')
        b'{"id":7,"error":{"type":"ArgumentError","message":"there is no level yet: call load"}}\\n'
    """

    def __init__(self) -> None:
        self._session = Session()
        self._warnings: list[str] = []

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        """Reply to each line that is not blank, until the requests end."""
        with warnings.catch_warnings():
            warnings.simplefilter("always", GfcoreWarning)
            warnings.showwarning = lambda message, *_, **__: self._warnings.append(str(message))
            try:
                for line in _lines(requests):
                    replies.write(self.answer(line))
                    replies.flush()
            finally:
                self._session.stop()

    def answer(self, line: bytes) -> bytes:
        """The reply to one request, with its line break. Nothing that the request holds makes this raise."""
        reply: dict[str, Any] = {}
        try:
            request = _parse(line)
            if (identity := request.pop("id", None)) is not None:
                reply["id"] = _checked_id(identity)
            reply["result"] = self._call(request)
        except Exception as error:
            reply["error"] = {"type": type(error).__name__, "message": str(error)}
        if self._warnings:
            reply["warnings"], self._warnings = self._warnings, []
        return _encode(reply)

    def _call(self, request: dict[str, Any]) -> object:
        arguments = {key: value for key, value in request.items() if value is not None}
        if "version" in arguments and whole_number("version", arguments.pop("version"), 1) > VERSION:
            raise ArgumentError(f"this server speaks version {VERSION} of the protocol, not {request['version']}")
        name = one_of("call", arguments.pop("call", None), CALLS)
        for key in arguments.keys() - _KNOWN[name]:
            meant = likely_meant(key, _KNOWN[name])
            raise ArgumentError(f"{name} takes no {key[:40]!r}" + (f"; should it be {meant!r}?" if meant else ""))
        for key in _NEEDED[name] - arguments.keys():
            raise ArgumentError(f"{name} needs {key!r}")
        return getattr(self._session, name)(**arguments)


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept to show that."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        rest = line
        while len(rest) > MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE_BYTES + 1)
        if len(line) > MAX_LINE_BYTES or not line.isspace():
            yield line


def _parse(line: bytes) -> dict[str, Any]:
    if len(line) > MAX_LINE_BYTES:
        raise ArgumentError(f"the line is longer than the limit of {MAX_LINE_BYTES >> 20} MB")
    try:
        request = _DECODER.decode(line.decode().removeprefix("\ufeff"))  # .NET may begin with a byte order mark
    except (ValueError, RecursionError) as error:
        raise ArgumentError(f"not valid JSON in UTF-8: {error}") from None
    if not isinstance(request, dict):
        raise ArgumentError('a request must be an object, such as {"call": "hello"}')
    return request


def _checked_id(identity: object) -> object:
    if isinstance(identity, list | dict):
        raise ArgumentError("id must be a number or a string")
    return identity


def _encode(reply: dict[str, Any]) -> bytes:
    try:
        text = _ENCODER.encode(reply)
    except ValueError:  # strict JSON has no infinity or NaN, so they become null
        text = _ENCODER.encode(json.loads(json.dumps(reply), parse_constant=lambda _: None))
    return text.encode() + b"\n"
