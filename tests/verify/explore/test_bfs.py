"""The search itself, on spaces whose answers are known from elsewhere."""

from yunicheck.verify.explore.bfs import Search
from yunicheck.verify.explore.fairness import Obligations


class TwoPhaseCommit:
    """Gray and Lamport's protocol: participants' states, the manager's, whom it knows prepared, messages."""

    def __init__(self, participants, symmetric=False, hasty=False):
        self.everyone = range(participants)
        self.symmetric = symmetric
        self.votes_needed = 1 if hasty else participants

    def initial(self):
        return ("working",) * len(self.everyone), "init", frozenset(), frozenset()

    def actions(self, state):
        participants, manager, prepared, messages = state
        if manager == "init":
            yield "decide", "aborted"
            if len(prepared) >= self.votes_needed:
                yield "decide", "committed"
            yield from (("count", who) for who in self.everyone if who in messages)
        for who in self.everyone:
            if participants[who] == "working":
                yield from (("prepared", who), ("aborted", who))
            yield from ((decision, who) for decision in ("committed", "aborted") if decision in messages)

    def apply(self, state, action):
        participants, manager, prepared, messages = state
        verb, subject = action
        if verb == "decide":
            return participants, subject, prepared, messages | {subject}
        if verb == "count":
            return participants, manager, prepared | {subject}, messages
        participants = (*participants[:subject], verb, *participants[subject + 1 :])
        return participants, manager, prepared, messages | {subject} if verb == "prepared" else messages

    def fingerprint(self, state):
        if not self.symmetric:
            return state
        participants, manager, prepared, messages = state
        return manager, *sorted(
            (participants[who], who in prepared, who in messages) for who in self.everyone
        )


def run(space):
    """The finished search, and the numbers of the states in which participants disagree."""
    search, split = Search(space.initial(), space.actions, space.apply, space.fingerprint), []
    while not search.complete:
        for _, after, number, new in search.expand():
            if new and {"committed", "aborted"} <= set(after[0]):
                split.append(number)
    return search, split


def test_two_phase_commit_has_the_published_number_of_states():
    search, split = run(TwoPhaseCommit(5))
    assert (search.states, split) == (8832, [])


def test_symmetry_keeps_the_verdict():
    search, split = run(TwoPhaseCommit(5, symmetric=True))
    assert search.states < 8832 / 10
    assert not split
    assert run(TwoPhaseCommit(3, symmetric=True, hasty=True))[1]


def test_the_first_counterexample_is_a_shortest_one_and_replays():
    space = TwoPhaseCommit(3, hasty=True)
    search, split = run(space)
    path = search.path(split[0])
    # One prepares, is counted, the manager commits, one hears of it and another aborts.
    assert len(path) == 5
    state = space.initial()
    for action in path:
        state = space.apply(state, action)
    assert state == search.state(split[0])


def graph(possible, steps):
    obligations = Obligations()
    for number, kinds in possible.items():
        obligations.add_state(number, ["debt"], frozenset(kinds))
    for source, target, kind in steps:
        obligations.add_step(source, target, f"{source}>{target}", kind, ["debt"])
    return obligations.broken()


def test_a_state_where_nothing_fair_can_happen_is_stuck():
    (lasso,) = graph({1: ["answer"], 2: []}, [(1, 2, "answer")])
    assert (lasso.entry, lasso.loop) == (2, ())


def test_a_cycle_that_ignores_an_ever_possible_action_is_unfair():
    assert not graph({1: ["answer"], 2: ["answer"]}, [(1, 2, ""), (2, 1, "")])


def test_a_cycle_that_takes_every_fair_action_is_reported():
    (lasso,) = graph({1: ["answer"], 2: ["answer"]}, [(1, 2, ""), (2, 1, "answer")])
    assert (lasso.entry, lasso.loop) == (1, ("1>2", "2>1"))


def test_a_cycle_is_fair_to_an_action_that_it_keeps_making_impossible():
    possible = {1: ["answer", "timer"], 2: ["answer", "timer"], 3: ["timer"]}
    (lasso,) = graph(possible, [(1, 2, "timer"), (2, 1, ""), (2, 3, ""), (3, 1, "")])
    assert "2>3" in lasso.loop
    assert lasso.loop[-1].endswith(">1")


def test_a_state_that_is_not_expanded_yet_is_not_stuck():
    assert not graph({1: ["answer"]}, [(1, 2, "answer")])
