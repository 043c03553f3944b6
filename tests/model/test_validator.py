"""Configurations that YuniKorn refuses are refused by the model, with the cause."""

import pytest

from yunicheck.scenario.errors import ConfigRejected
from yunicheck.scenario.operations import Reload
from yunicheck.scenario.scenario import Setup
from yunicheck.targets.model import ModelTarget


def config(*queues, root=None, **partition):
    top = {"name": "root", "queues": list(queues)} | (root or {})
    return {"partitions": [{"name": "default", "queues": [top]} | partition]}


def queue(name="a", *children, most=None, least=None, **settings):
    amounts = {"max": most, "guaranteed": least}
    resources = {key: {"memory": amount} for key, amount in amounts.items() if amount is not None}
    return {"name": name, "queues": list(children), "resources": resources} | settings


def limit(memory=1, **whom):
    return {"maxresources": {"memory": memory}} | whom


REJECTED = {
    "unknown field `maxapps`": config(queue(maxapps=1)),
    "not a queue name": config(queue("a.b")),
    "two children named": config(queue("a"), queue("A")),
    "root must not have resources": config(queue(), root={"resources": {"max": {"memory": 1}}}),
    "not a quantity": config(queue(most="lots")),
    "the guarantee .* is over the maximum": config(queue(most=1, least=2)),
    "a maximum above it": config(queue("a", queue("b", queue("c", most=3)), most=2)),
    "guarantees .* its own": config(queue("a", queue("b", least=2), queue("c", least=2), least=3)),
    "guarantees .* its maximum": config(queue("a", queue("b", least=2), queue("c", least=2), most=3)),
    "maxapplications must be set": config(queue("a", queue("b"), maxapplications=1)),
    "more than one space": config(queue(submitacl="a b c")),
    "no user and no group": config(queue(limits=[limit()])),
    "limits nothing": config(queue(limits=[{"users": ["u"]}])),
    "all zero": config(queue(limits=[limit(0, users=["u"])])),
    "not a user name": config(queue(limits=[limit(users=["1 2"])])),
    "two limits": config(queue(limits=[limit(users=["u"]), limit(users=["u"])])),
    "after the wildcard": config(queue(limits=[limit(users=["*", "u"])])),
    "needs a named one": config(queue(limits=[limit(groups=["*"])])),
    "a limit .* is over the maximum": config(queue(most=1, limits=[limit(2, users=["u"])])),
    "a limit above it": config(queue(limits=[limit(2, users=["u"])]), root={"limits": [limit(users=["*"])]}),
    "not a node sorting policy": config(queue(), nodesortpolicy={"type": "best"}),
    "not a placement rule": config(queue(), placementrules=[{"name": "by user"}]),
    "same name": {"partitions": [{"name": "", "queues": []}, {"name": "Default", "queues": []}]},
    "missing required field `queues`": {"partitions": [{"name": "default"}]},
}
ACCEPTED = [
    {"partitions": [{"name": "default", "queues": [{"name": "a"}, {"name": 7, "queues": None}]}]},
    config(queue(most="2Gi", least="1Gi", properties={"priority.offset": 5})),
    config(queue(), limits=[limit(groups=["g", "*"])], preemption={"enabled": False}),
    config(
        queue(), placementrules=[{"name": "user", "create": True, "parent": {"name": "tag", "value": "x"}}]
    ),
]


@pytest.mark.parametrize("cause", REJECTED)
def test_rejected(cause):
    target = ModelTarget()
    with pytest.raises(ConfigRejected, match=cause):
        target.reset(Setup(REJECTED[cause]))
    assert [message.kind for message in target.apply(Reload(REJECTED[cause])).messages] == ["reload-rejected"]


@pytest.mark.parametrize("accepted", ACCEPTED)
def test_accepted(accepted):
    assert ModelTarget().reset(Setup(accepted)).snapshot.settings["root.a"].leaf
