"""A signature in a file is matched by its parts, and as its sentence always was."""

from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yunicheck.rm.meaning import CATCHING_UP
from yunicheck.run.patterns import read_pattern
from yunicheck.run.violation import Signature

SIGNATURES = [
    Signature("rm-view", "binding", "after its release", "confirmation of a replacement"),
    Signature("rm-view", "binding", "after its release", "", race=("cycle", "release")),
    Signature("node-capacity-agrees", "capacity in the core", "too low", "new foreign pod"),
    Signature("pods-progress", "application without pods", "stays New in the core", ""),
    Signature("ledgers", "queue allocated", "too high", CATCHING_UP),
    Signature("no-crash", "panic", "", "", ("objects.(*Queue).f", "btree.(*G[...]).Get"), ("cycle", "ask", "scan")),
    Signature("no-lock-across-rm", "application lock", "held", "", ("tryAllocate",)),
    Signature("rm-view", "ask", "lost", "new ask", backdrop="while a replacement has lost its ask"),
    Signature("expectation", "key state", "not as expected", "step 3"),
]  # fmt: skip


@pytest.mark.parametrize("signature", SIGNATURES, ids=str)
def test_a_sentence_is_read_back_into_its_parts(signature):
    read = read_pattern(str(signature))
    assert (read.property, read.symptom, read.wildcard) == (signature.property, signature.symptom(), None)
    assert (read.meaning, read.where, read.race) == (signature.meaning, signature.where, signature.race)
    assert read.backdrop == signature.backdrop
    assert [each for each in SIGNATURES if each.matches(str(signature))] == [signature]


@given(st.sampled_from(SIGNATURES), st.data())
def test_a_wildcard_may_stand_for_any_stretch(signature, data):
    text = str(signature)
    start = data.draw(st.integers(0, len(text)))
    pattern = f"{text[:start].removesuffix('(')}*{text[data.draw(st.integers(start, len(text))) :]}"
    assert signature.matches(pattern)
    for other in [each for each in SIGNATURES if not each.race and each.meaning != CATCHING_UP]:
        assert other.matches(pattern) == fnmatchcase(str(other), pattern.replace("[", "[[]"))
