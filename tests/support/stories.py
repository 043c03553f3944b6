"""Scenarios in a few lines, for tests."""

from yunicheck.run.playing import play
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.reader import to_scenario

NODE = "add-node, node: n1, capacity: {memory: 4}"
JOB = "add-app, app: job, queue: root.a"
GANG = "add-app, app: gang, queue: root.a, gang: {size: {memory: 2}, timeout: 20}"
PLACEHOLDER = "ask, app: gang, key: ph1, size: {memory: 2}, task-group: w, placeholder: true"
MEMBER = "ask, app: gang, key: m1, size: {memory: 2}, task-group: w"


def ask(key, memory, app="job", more=""):
    return f"ask, app: {app}, key: {key}, size: {{memory: {memory}}}{more and ', '}{more}"


def recover(key, memory, app="job", node="n1", more=""):
    return ask(key, memory, app, f"node: {node}{more and ', '}{more}").replace("ask", "recover", 1)


def config(queues="{name: a}, {name: b}", partition=""):
    return f'{{partitions: [{{name: default, {partition} queues: [{{name: root, submitacl: "*", queues: [{queues}]}}]}}]}}'


def reload(*arguments):
    return f"reload, config: {config(*arguments)}"


def text(*steps, queues="{name: a}, {name: b}", partition=""):
    lines = "".join(f"  - {{op: {step}}}\n" for step in steps)
    return f"format: 1\nconfig: {config(queues, partition)}\nsteps:\n{lines}"


def scenario(*steps, **setup):
    return to_scenario(parse_document(text(*steps, **setup)))


def broken(target, story, **options):
    return [str(each.signature) for each in play(target, story, **options).violations]


LEAK = (NODE, JOB, ask("k1", 3), "schedule", ask("k2", 3), "release-all, app: job")
BEFORE_COMMIT = "pause, goroutine: cycle, function: PartitionContext.allocate"
RACE = (NODE, JOB, ask("k1", 1), BEFORE_COMMIT, "schedule", "release, key: k1", "resume")
