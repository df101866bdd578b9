"""What a server answered about its data, to compare with what a later one answers."""

import hashlib


def answer(api, path):
    response = api.get(path).raise_for_status()
    is_data = response.headers["content-type"] == "application/json" and "/export" not in path
    return response.json() if is_data else hashlib.sha256(response.content).hexdigest()


def as_then(now, then):
    """`now` without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_then(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return now
