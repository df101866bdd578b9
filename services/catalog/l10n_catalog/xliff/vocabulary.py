"""The names that the reader and the writer share."""

from l10n_proto.workflow.v1 import translations_pb2 as states

XLIFF_2 = "urn:oasis:names:tc:xliff:document:2.0"
XLIFF_1 = "urn:oasis:names:tc:xliff:document:1.2"
SIZE_RESTRICTION = "urn:oasis:names:tc:xliff:sizerestriction:2.0"
OWN = "urn:l10n:xliff:1"

# On a file: the export that it came from, and the locale of that export. On a unit: its translation at that time.
EXPORT_ID, EXPORTED_LOCALE, BASE = (f"{{{OWN}}}{name}" for name in ("export", "locale", "base"))
# The schema of 1.2 refuses unknown attributes, so it uses two of its own: for "<export> <locale>", and for the base.
EXPORT_1, BASE_1 = "build-num", "extradata"
# XLIFF 1.2 has no <cp/>, so a character that XML cannot carry is an <x/> with this type and its code point.
CHARACTER_TYPE = "x-cp-"

NOT_STARTED = states.TRANSLATION_STATE_UNSPECIFIED
DRAFT = states.TRANSLATION_STATE_DRAFT
REVIEWED = states.TRANSLATION_STATE_REVIEWED
APPROVED = states.TRANSLATION_STATE_APPROVED

STATES_2 = {"initial": NOT_STARTED, "translated": DRAFT, "reviewed": REVIEWED, "final": APPROVED}
# Its other states all say that something is still needed.
STATES_1 = {"translated": DRAFT, "signed-off": REVIEWED, "final": APPROVED}
