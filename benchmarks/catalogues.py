"""Generated source files and their translations. The same size always gives the same text."""

import json
import random
from functools import reduce

_SYLLABLES = [start + vowel + end for start in "bdfklmnprstvw" for vowel in "aeiou" for end in ("", "n", "st")]
_PLACEHOLDERS = ("{name}", "{count}", "{date}", "{total}")


def strings(size, seed=0):
    """Source and translated texts by key. A key has three segments, and a quarter of the texts have a placeholder."""
    rng = random.Random(f"{size} {seed}")
    vocabulary = ["".join(rng.choices(_SYLLABLES, k=rng.randint(1, 3))) for _ in range(5000)]
    source, target = {}, {}
    for number in range(size):
        words = [vocabulary[int(len(vocabulary) * rng.random() ** 3)] for _ in range(rng.randint(3, 20))]
        translated = [word[::-1] + "ü" * (len(word) % 5 == 0) for word in words]
        if rng.random() < 0.25:
            words[1] = translated[1] = rng.choice(_PLACEHOLDERS)
        key = (f"part{number // 400}", f"view{number // 25}", f"{words[0]}_{number}")
        source[key], target[key] = (" ".join(text).capitalize() + "." for text in (words, translated))
    return source, target


def read_pair(source_file, translated_file):
    """Like `strings`, from a JSON file and its translation."""
    source, target = (dict(_texts(json.loads(file.read_bytes()))) for file in (source_file, translated_file))
    return source, {key: text for key, text in target.items() if key in source}


def unfinished(target):
    """Without its first 50 texts, so that there is something to draft."""
    return dict(list(target.items())[50:])


def _texts(node, key=()):
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _texts(child, (*key, name))
    elif node and isinstance(node, str):
        yield key, node


def nested_json(texts):
    tree = {}
    for (*parents, name), text in texts.items():
        reduce(lambda node, parent: node.setdefault(parent, {}), parents, tree)[name] = text
    return json.dumps(tree, indent=2, ensure_ascii=False).encode() + b"\n"
