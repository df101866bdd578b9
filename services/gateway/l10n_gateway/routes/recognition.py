from pathlib import PurePosixPath
from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from l10n_gateway.call import FILE_MEDIA_TYPES, Call
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import LOCALE_ERRORS, LocaleQuery
from l10n_language.locales import parse_locale
from l10n_language.recognition import locale_in_name, recognise_format
from l10n_proto.api.v1.recognition_pb2 import RecognisedFile

routes = Routes("Files")
_BYTES_READ = 1 << 20


@routes.add(
    "POST /v1/files/recognise", Terms({200: RecognisedFile}, "authenticated", LOCALE_ERRORS, accepts=FILE_MEDIA_TYPES)
)
async def recognise_file(
    call: Call, path: Annotated[str, Query(min_length=1, max_length=512)], source_locale: LocaleQuery
) -> Response:
    """Suggests a file's format and locale, from its name and its first MiB. Nothing is stored."""
    file, content = PurePosixPath(path), (await call.upload())[:_BYTES_READ]
    locale = locale_in_name(file)
    name = recognise_format(file, content, parse_locale(source_locale))
    return json_response(RecognisedFile(format=name, locale=locale.content_form if locale else None))
