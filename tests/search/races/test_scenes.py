from collections import Counter
from random import Random

from yunicheck.scenario import operations as ops
from yunicheck.scenario.scenario import Scenario
from yunicheck.search.batch import CorpusEntry
from yunicheck.search.features import StepKind
from yunicheck.search.races.scenes import Scenes
from yunicheck.strategies.universe import Universe

ASK, RELEASE, CYCLE = StepKind("ask", False), StepKind("release", False), StepKind("cycle", True)


def entry(length):
    return CorpusEntry(Universe(frozenset()), Scenario((ops.Schedule(),) * length), frozenset())


def lengths(scenes):
    source = Random(1)
    return Counter(len(each.scenario.steps) for _ in range(50) for each in scenes.sample(source))


def test_there_is_nothing_to_race_before_the_first_batch():
    assert Scenes().sample(Random(1)) == ()


def test_the_shortest_few_of_a_kind_are_kept():
    scenes = Scenes()
    for length in (9, 2, 7, 3, 8, 4):
        scenes.absorb({ASK: entry(length)})
    assert set(lengths(scenes)) == {2, 3, 4}


def test_a_rare_kind_is_as_likely_as_a_common_one_and_a_cycle_likelier():
    scenes = Scenes()
    scenes.absorb({RELEASE: entry(2), CYCLE: entry(3)})
    for _ in range(100):
        scenes.absorb({ASK: entry(1)})
    drawn = lengths(scenes)
    assert 0.7 < drawn[1] / drawn[2] < 1.4
    assert drawn[3] > 4 * drawn[2]
