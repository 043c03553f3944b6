"""report.html in headless Chromium. A script that is added to the page acts on it and writes down what it sees."""

import re
from collections import Counter
from pathlib import Path

import pytest
from made_results import HOSTILE, PARTS, crowded, failed, leak, with_everything

from yunicheck.replay.scenarios import replay, resolve
from yunicheck.reports.html import page as html
from yunicheck.reports.wording import visible
from yunicheck.results.differences import Difference
from yunicheck.scenario.writer import dump_scenario
from yunicheck.search.races.lock_order import summarise
from yunicheck.targets.spec import choose_target
from yunicheck.targets.target import Nesting

HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const shown = (selector) => all(selector).filter((each) => each.checkVisibility()).map((each) => each.innerText);
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", {key}));
const settle = () => new Promise((done) => setTimeout(done, 50));
"""


@pytest.fixture
def browse(chromium, tmp_path):
    def run(result, script, width=1200, link=""):
        probe = f"""<script>{HELPERS} setTimeout(async () => {{
            document.body.dataset.seen = JSON.stringify(await (async () => {{ {script} }})());
        }}, 500);</script>"""
        page = tmp_path / "report.html"
        page.write_text(html.render(result, Path("out")) + probe, "utf-8")
        return chromium(page.as_uri() + link, f"--window-size={width},900")

    return run


def test_the_stepper_follows_buttons_keys_and_clicks(browse):
    seen = browse(
        failed(),
        """
        const [back, next] = all("[data-move]"), panels = [];
        const note = () => panels.push([...shown(".changed"), shown("[aria-current] .count")[0]]);
        note();
        const nextAtEnd = next.disabled, sum = shown(".sum tr"), marked = shown(".bad .wrong, .changed p:is(.wrong, .right)");
        back.click(); back.click(); note();
        press("ArrowRight"); note();
        all(".step")[0].click(); press("ArrowLeft"); note();
        const backAtStart = back.disabled;
        next.click(); note();
        return {panels, nextAtEnd, backAtStart, sum, marked, sumEarlier: shown(".sum")};
        """,
    )
    assert [(panel.partition(":")[0], row) for panel, row in seen["panels"]] == [
        (f"Step {n} of 6", str(n)) for n in (6, 4, 5, 1, 2)
    ]
    assert "user1 tracked stays memory 3" in seen["panels"][0][0]
    assert "user user1\ttracked\t0\tmemory 3" in seen["panels"][1][0]
    assert seen["nextAtEnd"] and seen["backAtStart"]
    assert seen["sum"] == ["The recount\t0", "user tracked, as stored\tmemory 3", "Off by\tmemory 3"]
    assert seen["sumEarlier"] == []
    assert seen["marked"] == [
        "user tracked too high",
        "user user1 in root.a has tracked memory 3, but its applications hold 0.",
        "Right would be: user user1 in root.a with tracked 0.",
    ]


def test_the_filter_and_links_lead_to_a_finding(browse):
    result = crowded()
    linked, crash = result.findings[5].name, result.findings[-1].name
    seen = browse(
        result,
        """
        const ids = (selector) => all(selector).filter((each) => each.checkVisibility()).map((each) => each.id);
        const inSight = (each) => each.checkVisibility() && Math.abs(each.getBoundingClientRect().top - 400) < 400;
        const {words, status, property, count} = filter.elements, seen = {};
        const choose = (field, value) => {
            field.value = value;
            field.dispatchEvent(new Event("input", {bubbles: true}));
            return [count.value, ids(".finding").length];
        };
        seen.opened = ids(".finding[open]");
        seen.byJira = choose(words, "yunikorn-77 TRACKED");
        seen.jira = all(".finding:not([hidden]) .badge a").map((each) => each.href);
        seen.bySuspect = choose(words, "Made.second");
        seen.nothing = choose(words, "no such thing");
        choose(words, "");
        seen.byStatus = choose(status, "new");
        seen.byBoth = choose(property, "tracker-usage");
        const last = all("#old .finding").at(-1);
        location.hash = last.querySelector(".link").hash;
        await settle();
        seen.followed = [last.open, inSight(last), count.value];
        return seen;
        """,
        link=f"#{linked}",
    )
    assert seen == {
        "opened": [crash, linked],
        "byJira": ["1 of 28 findings", 1],
        "jira": ["https://issues.apache.org/jira/browse/YUNIKORN-77"],
        "bySuspect": ["1 of 28 findings", 1],
        "nothing": ["0 of 28 findings", 0],
        "byStatus": ["8 of 28 findings", 8],
        "byBoth": ["7 of 28 findings", 7],
        "followed": [True, True, "28 findings"],
    }


def test_the_keys_step_only_the_finding_in_view(browse):
    seen = browse(
        crowded(),
        """
        const [one, other] = [all(".finding")[0], all(".finding")[7]];
        const seen = {cards: shown(".finding").length, suspects: shown(".suspect b"), line: shown(".place")[0], at: []};
        const back = () => {
            press("ArrowLeft");
            seen.at.push([one, other].map((each) => each.querySelector("[aria-current] .count").textContent).join());
        };
        other.querySelector("summary").click();
        await settle();
        one.querySelector(".panes").scrollIntoView(); back();
        one.querySelector(".message").click();
        other.querySelector(".panes").scrollIntoView(); back();
        filter.elements.words.focus(); back();
        return seen;
        """,
    )
    assert seen["at"] == ["5,6", "5,5", "5,5"]
    assert seen["cards"] == 8, "the old ones are folded away"
    assert seen["suspects"] == [f"objects.(*Made).{name}" for name in ("first", "second", "third")]
    assert seen["line"] == "12first(line12)"


def test_a_difference_is_marked_and_commands_and_scenarios_are_copied(browse):
    result = failed()
    result.base, result.comparing = "core v1.8.0", ("--core", "/ci/work/core", "--base", "v1.8.0")
    result.differences = [
        Difference("placements", leak(), ("k0 on n1", "k1 on n2"), ("k0 on n1", "k1 on n1"))
    ]
    marks, copied, labels = browse(
        result,
        """
        const copied = [];
        navigator.clipboard.writeText = async (text) => copied.push(text);
        all("[data-copy]").forEach((button) => button.click());
        await settle();
        return [shown("mark"), copied, all("[data-copy]").map((button) => button.textContent)];
        """,
    )
    [finding] = result.findings
    command, scenario, compare, steps = copied
    assert (marks, set(labels)) == (["n2", "n1"], {"Copied"})
    assert command == f"yunicheck replay {finding.file} --defect YUNIKORN-3380"
    assert compare == 'yunicheck replay differences/placements.yaml --core "${YUNIKORN_CORE:?}" --base v1.8.0'
    assert (scenario, steps) == (dump_scenario(finding.scenario), dump_scenario(leak()))


def test_hostile_names_stay_text_and_fit_a_narrow_window(browse):
    seen = browse(
        with_everything(HOSTILE),
        """return {
            title: document.title, text: document.body.innerText, made: all("img, script").length,
            overflow: document.documentElement.scrollWidth - innerWidth,
            links: all("[href], [src]").map((each) => each.getAttribute("href")),
        };""",
        width=500,
    )
    assert seen["title"].startswith("FAIL")
    assert seen["made"] == 2, "the stepper and the probe"
    first_line = visible(HOSTILE.partition("\n")[0])
    assert [part for part in PARTS if f"{part} {first_line}" not in seen["text"]] == []
    assert seen["overflow"] <= 0
    assert all(re.fullmatch(r"(findings|differences)/[\w-]+\.yaml|#[\w-]+", link) for link in seen["links"])


def test_arrows_join_their_lanes(browse):
    seen = browse(
        replay(resolve("3411")[:1], [choose_target(None)]),
        """
        const middle = (lane) => { const box = lane.getBoundingClientRect(); return (box.left + box.right) / 2; };
        const laneAt = (x) => all(".finding[open] .lanes b").find((lane) => Math.abs(middle(lane) - x) < 3)?.innerText;
        return all(".finding[open] .bad .arrow").map((arrow) => {
            const box = arrow.getBoundingClientRect();
            return [laneAt(box.left), laneAt(box.right), arrow.innerText];
        });
        """,
    )
    assert seen[:2] == [
        ["core", "timers", "advance 21 s"],
        ["core", "locks", "holds application gang (write)"],
    ]
    assert seen[2][:2] == ["RM", "core"]


def test_a_race_has_a_lane_for_each_goroutine(browse, core_spec):
    result = replay(resolve("3481"), [core_spec("v1.8.0")])
    nestings = [
        Nesting("Application.f", "Queue.g"),
        Nesting("Queue.g", "Node.h"),
        Nesting("Node.i", "Queue.j"),
    ]
    result.lock_order = summarise(nestings, Counter({nestings[2]: 7}), [])
    lanes, bars, arcs, table, sides, terms = browse(
        result,
        """
        const middle = (each) => { const box = each.getBoundingClientRect(); return (box.left + box.right) / 2; };
        const lanes = all(".finding[open] .lanes b");
        const laneOf = (bar) => lanes.find((lane) => Math.abs(middle(lane) - middle(bar)) < 3).innerText;
        return [
            lanes.map((lane) => lane.innerText),
            all(".finding[open] .step").map((step) => [...step.querySelectorAll(".bar")].map(laneOf).join()),
            all("#lock-order path").map((arc) => arc.matches(".marked path")),
            shown("#lock-order td"),
            shown(".side"),
            shown(".terms dt"),
        ];
        """,
    )
    assert lanes == ["RM", "handler", "cycle"]
    assert bars == ["", "", "", "", "cycle", "cycle", ""]
    assert sides[0].startswith("the cycle of step 5 (schedule) is paused in PartitionContext.getApplication")
    assert sides[1:] == ["the handler of step 6 (release k1) runs meanwhile."]
    assert terms == ["RM:"]
    assert arcs == [False, True, True]
    assert (table[0], table[2]) == ("Node > Queue > Node", "no deadlock in 7 tries")
