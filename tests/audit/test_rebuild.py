import json
from itertools import islice

import dumps
import pytest
from stories import JOB, NODE, ask, recover, reload, scenario
from tracing import dump_after

from yunicheck.audit.dumps import folding, state_file
from yunicheck.audit.dumps.anonymising import anonymised
from yunicheck.audit.dumps.rebuild import rebuild
from yunicheck.run.playing import play
from yunicheck.scenario.operations import Reload

RULES = """placementrules: [{name: tag, value: secret-tag, create: true, parent: {name: fixed, value: secretq},
  filter: {type: allow, groups: [secret-group], users: ['^secret.*']}}],"""
QUEUES = """{name: secretq, parent: true, adminacl: 'secret-admin secret-admins', properties: {secret.owner: secret, priority.offset: 5},
  resources: {max: {secret.io/chip: 4}}, limits: [{limit: secret plan, users: [secret-user], maxresources: {secret.io/chip: 2}}]}"""
QUOTA = json.dumps(json.dumps({"resources": {"secret.io/chip": {"value": 3}}}))
SECRETS = (
    "add-node, node: secret-node, capacity: {secret.io/chip: 9}",
    f"add-app, app: secret-app, queue: x, user: secret-user, groups: [secret-group], tags: {{secret-tag: secretns, namespace.resourcequota: {QUOTA}}}",
    "recover, app: secret-app, key: secret-1, node: secret-node, size: {secret.io/chip: 2}, task-group: secret-tasks",
    "foreign, key: secret-2, node: secret-node, size: {secret.io/chip: 1}",
    "ask, app: secret-app, key: secret-3, size: {secret.io/chip: 2}, required-node: secret-node",
)


@pytest.mark.parametrize("release", ["v1.6.0", "v1.9.0"])
def test_a_rebuilt_state_dumps_the_same_books_again(core_spec, release):
    with core_spec(release).open() as target:
        states = [dumps.books_of(text) for _, text, _ in islice(dumps.healthy(target, 3), 20)]
        for books in filter(dumps.ledger, states):
            assert dumps.ledger(dumps.dumped_again(books, target)) == dumps.ledger(books)
    assert sum(bool(each.state.queues["root"].allocated) for each in states) > 5


@pytest.mark.parametrize(
    "steps",
    [
        (NODE, JOB, recover("k1", 1), reload("{name: b}")),
        (NODE, "add-app, app: job, queue: root.gone, forced: true", recover("k1", 1)),
        (NODE, JOB, recover("k1", 1), ask("k2", 1), "release, key: k1"),
    ],
    ids=["a draining queue", "the recovery queue", "running with nothing placed"],
)
def test_an_application_is_put_back_where_it_could_not_go_now(core, steps):
    books = dumps.books_of(dump_after(scenario(*steps), core)[0])
    again = dumps.dumped_again(books, core)
    assert dumps.ledger(again) == dumps.ledger(books)
    assert again.state.apps["job"].state == "Running"


def test_an_application_is_put_back_past_a_rule_at_which_a_core_gives_up(core):
    rules = "placementrules: [{name: user, create: true, parent: {name: provided}}, {name: provided}],"
    later = Reload(scenario(NODE, partition=rules).setup.config)
    books = dumps.books_of(dump_after(scenario(NODE, JOB, recover("k1", 1)), core, [later])[0])
    assert books.view.tree.rules
    assert dumps.ledger(dumps.dumped_again(books, core)) == dumps.ledger(books)


def test_no_name_is_left_in_an_anonymised_state_and_the_ask_waits_as_it_did(core, dump_of, audited):
    told = audited(dump_of(*SECRETS, queues=QUEUES, partition=RULES), anonymise=True).audit
    assert "secret" not in told.state_text.lower()
    assert "priority.offset" in told.state_text
    again = audited(dump_after(told.state, core)[0]).audit
    assert again.waiting[0].keys == (told.stuck,) == (told.names["key"]["secret-3"],)
    assert (
        told.waiting[0].reason
        == "the maximum of queue root.secretq.secretns; the maximum of user secret-user in root.secretq"
    )
    assert (
        again.waiting[0].reason
        == "the maximum of queue root.queue2.queue1; the maximum of user user3 in root.queue2"
    )


def test_other_names_leave_any_state_with_its_totals(core):
    for _, text, run in islice(dumps.healthy(core, 4), 20):
        books = dumps.books_of(text)
        renamed, names = anonymised(rebuild(books, books.state, by_the_rules=False)[0])
        apps = play(core, renamed, teardown=False, persist=True).state.apps
        for name, app in run.state.apps.items():
            assert sorted(apps[names["app"][name]].allocated.values()) == sorted(app.allocated.values())


def test_a_large_state_keeps_its_queues_totals_and_its_reasons(core, dump_of, audited, monkeypatch):
    monkeypatch.setattr(state_file, "_MOST_WHOLE", 10)
    monkeypatch.setattr(folding, "_NODES_KEPT", 2)
    steps = [JOB, ask("k1", 3)]
    for n in range(9):
        app = f"add-app, app: a{n}, queue: root.{'ab'[n % 2]}"
        steps += [
            f"add-node, node: n{n}, capacity: {{memory: 9}}",
            app,
            recover(f"r{n}", 8 - (n == 5), f"a{n}", f"n{n}"),
        ]
    told = audited(dump_of(*steps, queues="{name: a}, {name: b, maxapplications: 9}")).audit
    state = play(core, told.state, teardown=False).state
    assert list(state.nodes) == ["n0", "n5", "other-nodes"]
    assert [
        (state.queues[each].allocated["memory"], state.queues[each].running) for each in ("root.a", "root.b")
    ] == [(40, 1), (31, 4)]
    assert told.not_carried[0].startswith(
        "All but 2 of 9 nodes, 6 of 10 applications and 1 of 1 waiting asks"
    )
