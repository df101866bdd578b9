"""Protobuf messages as JSON, and as JSON Schema. Both come from the descriptor, so they cannot disagree."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

import orjson
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from starlette.responses import Response

from l10n_proto.api.v1 import json_pb2
from l10n_runtime.wire import enum_words

Json = dict[str, Any]
_EPOCH = datetime.fromtimestamp(0, UTC)
_TIMESTAMP, _CANONICAL_JSON = "google.protobuf.Timestamp", json_pb2.CanonicalJson.DESCRIPTOR.full_name
_SCALARS = {
    FieldDescriptor.CPPTYPE_STRING: "string",
    FieldDescriptor.CPPTYPE_BOOL: "boolean",
    FieldDescriptor.CPPTYPE_DOUBLE: "number",
    FieldDescriptor.CPPTYPE_FLOAT: "number",
}


def json_response(message: Message, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(to_json(message), option=orjson.OPT_UTC_Z), status, headers, "application/json")


def to_json(message: Message) -> Json:
    return _object_reader(message.DESCRIPTOR)(message)


def _option(field: FieldDescriptor, option: Any) -> Any:
    return field.GetOptions().Extensions[option]


def _shown_name(field: FieldDescriptor) -> str:
    return str(_option(field, json_pb2.shown_as) or field.name)


def _map_value(field: FieldDescriptor) -> FieldDescriptor | None:
    entry = field.message_type
    return entry.fields_by_name["value"] if entry and entry.GetOptions().map_entry else None


@cache
def _object_reader(descriptor: Descriptor) -> Callable[[Any], Json]:
    readers = {field: (_shown_name(field), _field_reader(field)) for field in descriptor.fields}
    blank = {_shown_name(field): _unset(field) for field in readers if not _option(field, json_pb2.omit_absent)}

    def read(message: Any) -> Json:
        shown = blank.copy()
        for field, value in message.ListFields():
            name, convert = readers[field]
            shown[name] = convert(value) if convert else value
        return shown

    return read


def _unset(field: FieldDescriptor) -> object:
    if field.is_repeated:
        return {} if _map_value(field) else ()
    return None if field.has_presence or field.enum_type else field.default_value


def _field_reader(field: FieldDescriptor) -> Callable[[Any], Any] | None:
    if map_value := _map_value(field):
        read_value = _value_reader(map_value) or (lambda value: value)
        return lambda entries: {key: read_value(entries[key]) for key in sorted(entries)}
    read = _value_reader(field)
    if field.is_repeated:
        return list if read is None else lambda values: list(map(read, values))
    return read


def _value_reader(field: FieldDescriptor) -> Callable[[Any], Any] | None:
    if field.enum_type:
        return enum_words(field.enum_type).get
    if field.message_type is None:
        return None
    if field.message_type.full_name == _TIMESTAMP:
        return lambda moment: _EPOCH + timedelta(0, moment.seconds, moment.nanos // 1000)
    if field.message_type.full_name == _CANONICAL_JSON:
        return lambda value: orjson.Fragment(value.content)
    return _object_reader(field.message_type)


def schema_reference(message_type: type[Message], components: Json) -> Json:
    """Adds the message's schema, and those that it uses, to `components`."""
    return _reference(message_type.DESCRIPTOR, components)


def _reference(descriptor: Any, components: Json) -> Json:
    if descriptor.name not in components:
        components[descriptor.name] = {
            "type": "object",
            "properties": {_shown_name(field): _field_schema(field, components) for field in descriptor.fields},
            "required": [_shown_name(field) for field in descriptor.fields if not _option(field, json_pb2.omit_absent)],
            "x-message": descriptor.full_name,
        }
    if components[descriptor.name].get("x-message") != descriptor.full_name:
        raise ValueError(f"Two schemas are named {descriptor.name}")
    return {"$ref": f"#/components/schemas/{descriptor.name}"}


def _field_schema(field: FieldDescriptor, components: Json) -> Json:
    if map_value := _map_value(field):
        return {"type": "object", "additionalProperties": _value_schema(map_value, components)}
    schema = _value_schema(field, components)
    if field.is_repeated:
        return {"type": "array", "items": schema}
    never_null = not field.has_presence or _option(field, json_pb2.omit_absent) or _option(field, json_pb2.always_set)
    return schema if never_null else {"anyOf": [schema, {"type": "null"}]}


def _value_schema(field: FieldDescriptor, components: Json) -> Json:
    if field.enum_type:
        return {"type": "string", "enum": list(enum_words(field.enum_type).values())}
    if field.message_type is None:
        text_format = _option(field, json_pb2.format)
        return {"type": _SCALARS.get(field.cpp_type, "integer")} | ({"format": text_format} if text_format else {})
    if field.message_type.full_name == _TIMESTAMP:
        return {"type": "string", "format": "date-time"}
    if field.message_type.full_name == _CANONICAL_JSON:
        return {"type": "object"}
    return _reference(field.message_type, components)
