"""Q19: informal address, where the style is formal. Only pronouns that mean nothing else are looked for."""

import re
from functools import cache

from l10n_language.qa.comparison import Comparison, in_form, listed

_INFORMAL = {
    "bg": "теб|тебе|твой|тво[яеи](?:т|та|то|те)?",
    "ca": "tu|teu|teus|teva|teves",
    "cs": "tebe|tobě|tebou|tě|tvůj|tvoj[eií]|tv(?:á|é|ou|ého|ému|ém|ým|ých|ými)",
    "de": "du|dich|dir|dein(?:e[mnrs]?|s)?|euch|euer|eure[mnrs]?",
    "el": "εσύ|εσένα|σου",
    "es": "tú|tus?|te|ti|contigo|tuy[oa]s?|vosotr[oa]s|vuestr[oa]s?",
    "fi": "sinä|sinu(?:n|a|t|lle|lla|lta|sta|un)",
    "fr": r"tu|te|toi|ta|tes|(?<!le )(?<!un )(?<!du )ton|t(?=['’]\w)",
    "hi": "तू|तुम|तुझे|तुम्हें|तुमने|तेर[ाीे]|तुम्हार[ाीे]",
    "hr": "tebe|tebi|tobom|tvoj(?:[aeiu]|ih|im|eg|em|oj|om)?",
    "id": "kamu|kau|engkau|kalian",
    "it": "tu|ti|te|tu[oae]|tuoi",
    "nl": "jij|je|jou|jouw|jullie|jezelf",
    "pl": "ty|ciebie|cię|tobie|tobą|twój|twoj(?:[aeą]|ego|ej|emu)|twoi(?:ch|m|mi)?",
    "pt": "tu|ti|teus?|tuas?|contigo",
    "ro": "tu|tău|tăi|tale|ție|îți",
    "ru": "ты|теб[яе]|тобой|тво(?:й|я|[её]|и|ю|его|ей|ему|[её]м|им|их|ими)",
    "sk": "ty|teba|tebe|tebou|ťa|tvoj(?:[aeu]|ho|mu|ej|om|ich|im|ou)?",
    "sl": "tebe|tebi|teboj|tvoj(?:[aeio]|ih|im|ega|em|emu)?",
    "tr": "sen|seni|sana|senin|sende|senden|seninle",
    "uk": "ти|тебе|тобі|тобою|твій|тво(?:я|є|ї|ю|го|єї|єму|їй|їм|їх|їми)",
    "zh": "(?<!迷)[你妳]",
}


def is_formal(comparison: Comparison) -> bool:
    return comparison.rules.formal and comparison.rules.target_locale.language in _INFORMAL


def register(comparison: Comparison) -> str | None:
    if not is_formal(comparison):
        return None
    informal = _pattern(comparison.rules.target_locale.language)
    for category, _, target in comparison.forms:
        if found := informal.findall(target.prose):
            return in_form(category, f"Use the formal address in place of {listed(f'“{word}”' for word in found)}.")
    return None


@cache
def _pattern(language: str) -> re.Pattern[str]:
    if language == "zh":
        return re.compile(_INFORMAL[language])
    letter = r"[\w\u0900-\u0963]"  # With Devanagari's vowel signs.
    return re.compile(rf"(?<!{letter})(?:{_INFORMAL[language]})(?!{letter})", re.IGNORECASE)
