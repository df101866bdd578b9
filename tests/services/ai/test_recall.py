"""What the search by words finds, against a comparison with every text. Run it with `-s` to see the figures."""

import random

import pytest
from rapidfuzz import fuzz, process

from l10n_ai.memory.texts import Texts
from tests.services.catalog.formats.corpus import PAIRS, SOURCES, document, translated


def real_texts(language):
    if language == "en":
        values = [unit.value for source in SOURCES for unit in document(source).units]
    else:
        values = [value for pair in PAIRS if pair.tag == language for value in translated(pair).values.values()]
    return sorted({value for value in values if isinstance(value, str)})


@pytest.mark.parametrize("language", ["en", "ru", "ja"])
def test_99_in_100_matches_of_long_real_texts_are_found(language):
    texts, index = real_texts(language), Texts(by_words=True)
    index.add(texts)
    found = []
    for query in random.Random(0).sample([text for text in texts if 40 <= len(text) <= 2000], 1000):
        ours = dict(index.like(query, 100))
        best = process.extract(query, texts, scorer=fuzz.ratio, score_cutoff=75, limit=6)
        found += [text in ours for text, _, _ in best if text != query]
    print(f"\n{language}: {sum(found)} of {len(found)} matches, among {len(texts):,} texts")
    assert sum(found) >= 0.99 * len(found) > 300
