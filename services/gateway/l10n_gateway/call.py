"""A request as a route sees it: authenticated, with a bounded body, and able to call the services as its caller."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from enum import Enum
from typing import Any, NoReturn, TypeVar

from google.protobuf.message import Message
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import StreamingResponse

from l10n_gateway.authentication import Authenticator
from l10n_gateway.backends import Backends, Requests
from l10n_gateway.credentials import Credential, credential_of
from l10n_runtime.caller import Caller
from l10n_runtime.errors import ForbiddenError, InvalidError, MediaTypeError, TooLargeError
from l10n_runtime.rpc import BULK_SECONDS, QUICK_SECONDS
from l10n_runtime.wire import CHUNK_BYTES

MAX_JSON_BYTES = 10 << 20
MAX_ANONYMOUS_BYTES = 1 << 20
MAX_UPLOAD_BYTES = 50 << 20
MAX_IDEMPOTENCY_KEY = 200
FILE_MEDIA_TYPES = ("application/octet-stream", "application/json")
FORM_MEDIA_TYPE = "application/x-www-form-urlencoded"
Response = TypeVar("Response", bound=Message)
Result = TypeVar("Result")


class Keyed(Enum):
    """Whether an operation takes an Idempotency-Key."""

    NEVER = "never"
    OPTIONAL = "optional"
    REQUIRED = "required"


class Call(Request):
    keyed = Keyed.NEVER
    credential: Credential
    _body = b""
    _json: Any = None

    @property
    def backends(self) -> Backends:
        return self.scope["state"]["backends"]  # type: ignore[no-any-return]

    @property
    def authenticator(self) -> Authenticator:
        return self.scope["state"]["authenticator"]  # type: ignore[no-any-return]

    @property
    def address(self) -> str:
        return self.scope["client"][0]  # type: ignore[no-any-return]

    async def authenticate(self) -> None:
        self.credential = credential_of(self)
        await self.authenticator.admit(self.credential, self.address)

    async def caller(self, *, fresh: bool = False) -> Caller:
        return self.authenticator.verifier.verify(await self.authenticator.token(self.credential, fresh=fresh))

    async def ask(self, request: Requests, response_type: type[Response], seconds: float = QUICK_SECONDS) -> Response:
        """Calls the RPC that answers with `response_type`. A stream of requests must be a list, as it may go twice."""
        idempotency = await self._idempotency()
        return await self._authorised(
            lambda token: self.backends.ask(request, response_type, token, idempotency, seconds)
        )

    async def change_access(self, request: Message, response_type: type[Response]) -> Response:
        """Like `ask`, for an RPC that changes what the tenant's tokens say. It holds at once on this gateway."""
        try:
            return await self.ask(request, response_type)
        finally:  # A call that timed out may have committed too.
            self.authenticator.forget(self.credential.tenant_id)

    async def open(self, request: Requests, response_type: type[Response]) -> tuple[Response, AsyncIterator[Response]]:
        """Calls a streaming RPC. Returns its first message, so that a refusal comes before any reply, and the rest."""
        idempotency = await self._idempotency()

        async def start(token: bytes) -> tuple[Response, AsyncIterator[Response]]:
            responses = self.backends.stream(request, response_type, token, idempotency, BULK_SECONDS)
            return await anext(responses), responses

        return await self._authorised(start)

    async def _authorised(self, attempt: Callable[[bytes], Awaitable[Result]]) -> Result:
        token = await self.authenticator.token(self.credential)
        try:
            return await attempt(token)
        except ForbiddenError:
            # The cached token may be older than a grant. A refused call changed nothing, so it can go again.
            fresh = await self.authenticator.token(self.credential, fresh=True)
            if self.authenticator.verifier.verify(fresh) == self.authenticator.verifier.verify(token):
                raise
            return await attempt(fresh)

    async def read_json(self, *, required: bool) -> None:
        """Reads and parses the body here, so that FastAPI finds it done and the checks come in the documented order."""
        await self._read(MAX_JSON_BYTES if hasattr(self, "credential") else MAX_ANONYMOUS_BYTES, "payload_too_large")
        if self._body or "content-type" in self.headers:
            self._require_media_type({"application/json"})
        if not self._body and not required:
            return
        try:
            self._json = json.loads(self._body, parse_constant=_refuse_constant)
        except json.JSONDecodeError as error:
            detail = f"The body is not valid JSON, at line {error.lineno}, column {error.colno}."
            raise InvalidError("malformed_json", detail) from None
        except (ValueError, RecursionError):
            raise InvalidError(
                "malformed_json", "The body is not valid JSON in UTF-8, or is nested too deeply."
            ) from None
        if not isinstance(self._json, dict):
            raise InvalidError("invalid_body", "The body must be a JSON object.")

    async def read_form(self) -> Mapping[str, str]:
        """The fields of a URL-encoded body, for a route that needs no credential."""
        await self._read(MAX_ANONYMOUS_BYTES, "payload_too_large")
        self._require_media_type({FORM_MEDIA_TYPE})
        return QueryParams(self._body)

    async def read_signed(self) -> bytes:
        """The exact bytes of a body whose signature stands in for a credential."""
        await self._read(MAX_ANONYMOUS_BYTES, "payload_too_large")
        return self._body

    async def upload(self, media_types: Collection[str] = FILE_MEDIA_TYPES) -> bytes:
        """The body of a route that takes a file."""
        await self._read(MAX_UPLOAD_BYTES, "upload_too_large")
        self._require_media_type(media_types)
        return self._body

    async def _read(self, limit: int, code: str) -> None:
        self._idempotency_key()
        too_large = TooLargeError(code, f"The body is larger than {limit >> 20} MiB.")
        if int(self.headers.get("content-length", 0)) > limit:
            raise too_large
        pieces, size = [], 0
        async for piece in Request(self.scope, self.receive).stream():
            if (size := size + len(piece)) > limit:
                raise too_large
            pieces.append(piece)
        self._body = b"".join(pieces)

    def _require_media_type(self, accepted: Collection[str]) -> None:
        if self.headers.get("content-type", "").partition(";")[0].strip().lower() not in accepted:
            raise MediaTypeError("unsupported_media_type", f"Send the header 'Content-Type: {next(iter(accepted))}'.")

    def _idempotency_key(self) -> str | None:
        key = None if self.keyed is Keyed.NEVER else self.headers.get("idempotency-key")
        if (key is None and self.keyed is Keyed.REQUIRED) or (
            key is not None and not 0 < len(key) <= MAX_IDEMPOTENCY_KEY
        ):
            detail = f"Send the header 'Idempotency-Key': 1 to {MAX_IDEMPOTENCY_KEY} characters, new for each request."
            raise InvalidError("invalid_parameter", detail, field="Idempotency-Key")
        return key

    async def _idempotency(self) -> bytes:
        """The request's fingerprint, then the client's key."""
        if (key := self._idempotency_key()) is None:
            return b""
        digest = hashlib.sha256(
            json.dumps([self.method, self.scope["path"], sorted(self.query_params.items())]).encode()
        )
        if len(self._body) > CHUNK_BYTES:
            await asyncio.to_thread(digest.update, self._body)
        else:
            digest.update(self._body)
        return digest.digest() + key.encode()


def _refuse_constant(_: str) -> NoReturn:
    raise ValueError("NaN and Infinity are not JSON")


def download(rest: AsyncIterator[Any], media_type: str, headers: Mapping[str, str]) -> StreamingResponse:
    """Sends the `chunk` of each remaining message of a stream."""
    return StreamingResponse((message.chunk async for message in rest), headers=headers, media_type=media_type)
