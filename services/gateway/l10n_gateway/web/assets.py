"""The static files. Their addresses hold a digest of them all, so browsers keep them until the next release."""

import hashlib
from pathlib import Path

from starlette.responses import Response

from l10n_runtime.errors import not_found

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FOLDER = Path(__file__).parent / "static"
_CONTENT = {
    path.relative_to(_FOLDER).as_posix(): path.read_bytes()
    for path in sorted(_FOLDER.rglob("*"))
    if path.suffix in MEDIA_TYPES
}
_VERSION = hashlib.sha256(b"\0".join(name.encode() + content for name, content in _CONTENT.items())).hexdigest()[:12]


def url(name: str) -> str:
    return f"/static/{_VERSION}/{name}"


def urls_under(*prefixes: str) -> list[str]:
    return [url(name) for name in _CONTENT if name.startswith(prefixes)]


def response(versioned_name: str) -> Response:
    version, _, name = versioned_name.partition("/")
    if name not in _CONTENT:
        raise not_found("file")
    # During an upgrade a page may ask for another release's file. It gets ours, but must not keep it.
    kept = "public, max-age=31536000, immutable" if version == _VERSION else "no-store"
    return Response(_CONTENT[name], media_type=MEDIA_TYPES[Path(name).suffix], headers={"Cache-Control": kept})
