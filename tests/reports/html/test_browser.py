"""report.html in headless Chromium. A script that is added to the page acts on it and writes down what it sees."""

import html as entities
import json
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from made_results import HOSTILE, PARTS, failed, with_everything

from yunicheck.replay.scenarios import replay, resolve
from yunicheck.reports.html import page as html
from yunicheck.reports.text import visible
from yunicheck.search.races.lock_order import summarise
from yunicheck.targets.spec import choose_target
from yunicheck.targets.target import Nesting

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom"
)
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const shown = (selector) => all(selector).filter((each) => each.checkVisibility()).map((each) => each.innerText);
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", {key}));
"""


@pytest.fixture
def browse(tmp_path):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("needs chromium on PATH")

    def run(result, script, width=1200):
        probe = f"""<script>{HELPERS} setTimeout(() => {{
            document.body.dataset.seen = JSON.stringify((() => {{ {script} }})());
        }}, 500);</script>"""
        page = tmp_path / "report.html"
        page.write_text(html.render(result, Path("out")) + probe, "utf-8")
        command = [
            program,
            *FLAGS.split(),
            f"--user-data-dir={tmp_path / 'profile'}",
            f"--window-size={width},900",
        ]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        done = subprocess.run([*command, page.as_uri()], capture_output=True, encoding="utf-8", check=True)
        return json.loads(entities.unescape(re.search('data-seen="([^"]*)"', done.stdout)[1]))

    return run


def test_the_stepper_follows_buttons_keys_and_clicks(browse):
    seen = browse(
        failed(),
        """
        const [back, next] = all("button"), panels = [];
        const note = () => panels.push([...shown(".changed"), shown("[aria-current] .count")[0]]);
        note();
        const nextAtEnd = next.disabled;
        back.click(); back.click(); note();
        press("ArrowRight"); note();
        all(".step")[0].click(); press("ArrowLeft"); note();
        const backAtStart = back.disabled;
        next.click(); note();
        return {panels, nextAtEnd, backAtStart, sum: shown(".sum tr")};
        """,
    )
    assert [(panel.partition(":")[0], row) for panel, row in seen["panels"]] == [
        (f"Step {n} of 6", str(n)) for n in (6, 4, 5, 1, 2)
    ]
    assert "user1 tracked stays memory 3" in seen["panels"][0][0]
    assert "user user1\ttracked\t0\tmemory 3" in seen["panels"][1][0]
    assert seen["nextAtEnd"] and seen["backAtStart"]
    assert seen["sum"] == ["It should be\t0", "user tracked, as kept\tmemory 3", "Off by\tmemory 3"]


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
    assert all(re.fullmatch(r"(findings|differences)/[\w-]+\.yaml", link) for link in seen["links"])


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
    lanes, bars, arcs, table = browse(
        result,
        """
        const middle = (each) => { const box = each.getBoundingClientRect(); return (box.left + box.right) / 2; };
        const lanes = all(".finding[open] .lanes b");
        const laneOf = (bar) => lanes.find((lane) => Math.abs(middle(lane) - middle(bar)) < 3).innerText;
        return [
            lanes.map((lane) => lane.innerText),
            all(".finding[open] .step").map((step) => [...step.querySelectorAll(".bar")].map(laneOf).join()),
            all(".order path").map((arc) => arc.classList.contains("suspect")),
            shown("#lock-order td"),
        ];
        """,
    )
    assert lanes == ["RM", "handler", "cycle"]
    assert bars == ["", "", "", "", "cycle", "cycle", ""]
    assert arcs == [False, True, True]
    assert (table[0], table[2]) == ("Node > Queue > Node", "no deadlock in 7 tries")
