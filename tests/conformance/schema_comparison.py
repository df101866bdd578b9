"""Finds where a program written for one schema of the contract would be let down by ours."""

LOWER_LIMITS = ("minimum", "minLength", "minItems", "minProperties")
UPPER_LIMITS = ("maximum", "maxLength", "maxItems", "maxProperties")


def flat(document, schema):
    """One schema for one that has alternatives, with `type` as a set. What only some require is not required."""
    schema = document.resolve(schema)
    options = [flat(document, option) for option in schema.get("anyOf", schema.get("oneOf", []))]
    if not options:
        named = schema.get("type", "string" if "enum" in schema else [])
        constant = {"enum": [schema["const"]]} if "const" in schema else {}
        return schema | constant | {"type": {named} if isinstance(named, str) else set(named)}
    values = [option for option in options if option["type"] != {"null"}]
    merged = {name: value for option in [*values, schema] for name, value in option.items()}
    return merged | {
        "type": set().union(*(option["type"] for option in options)),
        "properties": {name: field for option in values for name, field in option.get("properties", {}).items()},
        "required": set.intersection(*(set(option.get("required", [])) for option in values)),
    }


class Comparison:
    def __init__(self, contract, ours):
        self._contract, self._ours = contract, ours

    def narrower_input(self, theirs, mine, at):
        """What the contract lets a client send, and we would refuse or take otherwise."""
        theirs, mine = flat(self._contract, theirs), flat(self._ours, mine)
        if not theirs["type"] <= mine["type"]:
            yield f"{at}: type"
        if "enum" in mine and not set(theirs.get("enum", [object()])) - {None} <= set(mine["enum"]):
            yield f"{at}: enum"
        yield from (f"{at}: {name}" for name in LOWER_LIMITS if mine.get(name, 0) > theirs.get(name, 0))
        yield from (
            f"{at}: {name}" for name in UPPER_LIMITS if name in mine and mine[name] < theirs.get(name, 2**31 - 1)
        )
        yield from (
            f"{at}: {name}" for name in ("pattern", "format") if name in mine and mine[name] != theirs.get(name)
        )
        if "default" in theirs and mine.get("default") != theirs["default"]:
            yield f"{at}: default"
        for name in sorted(set(mine.get("required", [])) ^ set(theirs.get("required", []))):
            yield f"{at}.{name}: required"
        yield from self._members(self.narrower_input, theirs, mine, at)

    def looser_output(self, theirs, mine, at):
        """What the contract promises of a reply, and we do not."""
        theirs, mine = flat(self._contract, theirs), flat(self._ours, mine)
        if theirs["type"] and not mine["type"] <= theirs["type"]:
            yield f"{at}: type"
        if "enum" in theirs and not set(mine.get("enum", [])) <= set(theirs["enum"]):
            yield f"{at}: enum"
        for name in sorted(set(theirs.get("required", [])) - set(mine.get("required", []))):
            yield f"{at}.{name}: required"
        yield from self._members(self.looser_output, theirs, mine, at)

    @staticmethod
    def _members(compare, theirs, mine, at):
        for name, field in theirs.get("properties", {}).items():
            if name in mine.get("properties", {}):
                yield from compare(field, mine["properties"][name], f"{at}.{name}")
            else:
                yield f"{at}.{name}: absent"
        for inner in "items", "additionalProperties":
            if isinstance(theirs.get(inner), dict):
                yield from compare(theirs[inner], mine.get(inner, {}), f"{at}[]")
