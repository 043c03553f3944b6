from collections.abc import Iterator

from ...scenario.snapshot import Allocation, App
from ...scenario.tables import LARGE, differing, plain
from ..mismatch import Mismatch, Subject
from ..registry import for_each_app
from .shortcuts import shortcut


def _wrong(app: App, direction: str, problem: str) -> Mismatch:
    text = f"The sorted requests of {app.name} are [{', '.join(app.sorted)}]: {problem}."
    return Mismatch(Subject("application", app.name), "sorted requests", direction, text, "sorted")


def _stays_sorted(old: App, app: App) -> bool:
    """Whether at most one request has changed, and that one is in the right place in the list."""
    keys = differing(old.requests, app.requests)
    if len(keys) != 1:
        return not keys and app.sorted == old.sorted
    [key] = keys
    rest, around = _taken_out(app.sorted, key) if key in app.requests else (app.sorted, ())
    was = _taken_out(old.sorted, key)[0] if key in old.requests else old.sorted
    near = {each: app.requests[each] for each in (*around, key) if each in app.requests}
    return rest == was and not any(_faults(app, around, near))


def _taken_out(keys: tuple[str, ...], key: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The others, and the key with its neighbours."""
    try:
        at = len(keys) - 1 if keys[-1:] == (key,) else keys.index(key)
    except ValueError:
        return keys, ()
    return keys[:at] + keys[at + 1 :], keys[max(at - 1, 0) : at + 2]


@for_each_app("sorted-requests")
@shortcut(lambda app: len(app.requests) > LARGE, _stays_sorted)
def sorted_requests(app: App) -> Iterator[Mismatch]:
    """An application's sorted list of requests is ordered by priority and then age. It has every pending request,
    no key twice, and no key that is not in the request map.
    """
    return _faults(app, app.sorted, app.requests)


def _faults(app: App, listed: tuple[str, ...], requests: dict[str, Allocation]) -> Iterator[Mismatch]:
    seen = set()
    last, requests = None, plain(requests)
    for key in listed:
        request = requests.get(key)
        if key in seen:
            yield _wrong(app, "duplicate", f"{key} is listed twice")
        elif request is None:
            yield _wrong(app, "stale entry", f"{key} is no longer a request")
        else:
            rank = (-request.priority, request.created_ms)
            if last and rank < last:
                yield _wrong(app, "out of order", f"{key} comes too late")
            last = rank
        seen.add(key)
    for key, request in requests.items():
        if not request.allocated and key not in seen:
            yield _wrong(app, "missing entry", f"{key} is pending but not listed")
