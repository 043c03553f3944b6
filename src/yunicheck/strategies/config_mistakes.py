"""What the page queue_config forbids. A reload with any of it must be rejected whole."""

from .choice import Pick
from .config_repair import Raw

_ONE, _TWO = {"memory": 1}, {"memory": 2}
_LIMIT: Raw = {"limit": "wrong", "maxapplications": 1}

_OF_A_PARTITION: tuple[Raw, ...] = (
    {"nodesortpolicy": {"type": "random"}},
    {"placementrules": [{"name": "no such rule"}]},
    {"placementrules": [{"name": "user", "filter": {"type": "maybe"}}]},
)
_QUEUES: tuple[Raw, ...] = (
    {"name": "no.dots"},
    {"name": "x" * 65},
    {"resources": {"max": _ONE, "guaranteed": _TWO}},
    {"resources": {"max": _ONE}, "queues": [{"name": "a", "resources": {"max": _TWO}}]},
    {"resources": {"guaranteed": _ONE}, "queues": [{"name": "a", "resources": {"guaranteed": _TWO}}]},
    {"maxapplications": 1, "queues": [{"name": "a", "maxapplications": 2}]},
    {"queues": [{"name": "a"}, {"name": "A"}]},
    {"parent": True, "childtemplate": {"resources": {"max": {"memory": "odd"}}}},
    {"parent": True, "childtemplate": {"resources": {"guaranteed": {"memory": "-1"}}}},
    {"resources": {"max": {"memory": "odd"}}},
    {"limits": [_LIMIT | {"users": ["no one"]}]},
    {"limits": [_LIMIT | {"groups": ["no/one"]}]},
    {"limits": [_LIMIT | {"users": ["user1"], "maxresources": {"memory": "odd"}}]},
    {"maxapplications": 1, "limits": [_LIMIT | {"users": ["user1"], "maxapplications": 2}]},
    {"submitacl": "user1 group1 more"},
    {"adminacl": "user1 group1 more"},
    {"limits": [_LIMIT]},
    {"limits": [{"limit": "wrong", "users": ["user1"]}]},
    {"limits": [_LIMIT | {"users": ["*"]}, _LIMIT | {"users": ["user1"]}]},
    {"limits": [_LIMIT | {"users": ["user1"]}] * 2},
    {"limits": [_LIMIT | {"groups": ["*"]}]},
    {"resources": {"max": _ONE}, "limits": [_LIMIT | {"users": ["user1"], "maxresources": _TWO}]},
)


def spoil(partition: Raw, pick: Pick) -> None:
    root = partition["queues"][0]
    kind = pick(("root", "partition", "queue", "queue", "queue", "queue"))
    if kind == "root":
        root["resources"] = {"max": _ONE}
    elif kind == "partition":
        partition.update(pick(_OF_A_PARTITION))
    else:
        # It comes last, so that a core which applies as it goes has changed the others.
        root["queues"] = [*root["queues"], {"name": "wrong"} | pick(_QUEUES)]
