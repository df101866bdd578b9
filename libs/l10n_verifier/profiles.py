"""The three contract documents of commercial review. Their publisher revises them, so they are data, not code."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from l10n_verifier.canonical import canonical_json, sha256_hex


class ContractDigests(NamedTuple):
    evidence: str
    routing: str
    resolution: str


@dataclass(frozen=True, slots=True)
class CommercialProfile:
    evidence: Mapping[str, Any]
    routing: Mapping[str, Any]
    resolution: Mapping[str, Any]

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        """Reads review-evidence.json, offer-routing.json and resolution.json. Their spacing and order do not matter."""
        return cls(
            *(_read(Path(folder, f"{name}.json")) for name in ("review-evidence", "offer-routing", "resolution"))
        )

    def digests(self, name: str) -> ContractDigests:
        """The name of the profile is the only variable in the documents."""
        return ContractDigests(
            _digest(self.evidence, profile=name, result_schema=name),
            _digest(self.routing, profile=name),
            _digest(self.resolution, profile=name),
        )


def _read(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes())
        canonical_json(document)
    except ValueError as error:
        raise ValueError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(document, dict) or not {"schema", "profile"} <= document.keys():
        raise ValueError(f"{path} must be an object with the members schema and profile")
    return document


def _digest(document: Mapping[str, Any], **variables: str) -> str:
    return sha256_hex(canonical_json({name: value for name, value in document.items() if name != "sha256"} | variables))
