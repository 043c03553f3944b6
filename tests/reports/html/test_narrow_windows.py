"""report.html at 800 and 1,024 px. It is opened in a frame of each width, so one browser serves both."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from made_results import crowded, differences, failed, green, race_of_two_handlers, with_findings
from msgspec.structs import replace

from yunicheck.reports.folder import OutputFolder
from yunicheck.results.result import INTERRUPTED, Result
from yunicheck.scenario import operations as ops
from yunicheck.scenario.snapshot import Step
from yunicheck.targets.driver.build import Driver
from yunicheck.targets.driver.source import SHIM, Source
from yunicheck.targets.spec import TargetSpec

OUTER = """<!doctype html><body><script>
let frame;
const page = () => frame.contentWindow;
const all = (selector) => [...page().document.querySelectorAll(selector)];
const visible = (selector) => all(selector).filter((each) => each.checkVisibility());
const shown = (selector) => visible(selector).map((each) => each.innerText);
const ids = (selector) => visible(selector).map((each) => each.id);
const box = (each) => each.getBoundingClientRect();
const settle = () => new Promise((done) => setTimeout(done, 50));
const loaded = (go) => new Promise((done) => { frame.onload = done; go(); }).then(settle);
const overflow = () => all("html, .card").some((each) => each.scrollWidth > each.clientWidth);
function choose(name, value) {
    const [field] = all(`#filter [name=${name}]`);
    field.value = value;
    field.dispatchEvent(new Event("input", {bubbles: true}));
    return ids(".finding, .difference");
}
onload = async () => {
    const seen = [];
    for (const width of [800, 1024]) {
        frame?.remove();
        frame = Object.assign(document.createElement("iframe"), {width, height: 800, src: "out/report.html"});
        await loaded(() => document.body.append(frame));
        seen.push(await (async () => { SCRIPT })().catch(String));
    }
    document.body.dataset.seen = JSON.stringify(seen);
};
</script>"""


@pytest.fixture
def browse(chromium, tmp_path):
    """What the script returns, which must be the same at both widths."""

    def run(result, script):
        OutputFolder(tmp_path / "out").save(result)
        (tmp_path / "outer.html").write_text(OUTER.replace("SCRIPT", script))
        (tmp_path / "other.html").write_text("Another page")
        narrow, wide = chromium(
            (tmp_path / "outer.html").as_uri(), "--allow-file-access-from-files", "--window-size=1100,900"
        )
        assert narrow == wide
        return narrow

    return run


def with_differences(result):
    result.differences = differences()
    return result


def test_a_difference_keeps_clear_of_its_steps_marks_where_it_begins_and_has_a_link(browse):
    seen = browse(
        with_differences(crowded()),
        """
        const card = all(".difference")[1], steps = box(card.querySelector("ol"));
        const text = page().document.createRange();
        text.selectNodeContents(card.querySelector("table"));
        const covers = box(text).right > steps.left && box(text).bottom > steps.top;
        choose("words", "no such thing");
        page().location.hash = card.querySelector(".link").hash;
        await settle();
        const inSight = card.checkVisibility() && box(card).top >= 0 && box(card).top < 800;
        return [covers, overflow(), shown(".difference li mark"), page().location.hash, inSight];
        """,
    )
    assert seen == [False, False, ["schedule", "release all of job"], "#differences-REST-answers", True]


def test_the_arrow_keys_are_left_to_a_source_box_that_has_the_focus(browse):
    seen = browse(
        crowded(),
        """
        const [source] = all(".source");
        const left = () => [
            page().document.activeElement.dispatchEvent(
                new KeyboardEvent("keydown", {key: "ArrowLeft", bubbles: true, cancelable: true})),
            shown("[aria-current] .count")[0],
        ];
        source.focus();
        all(".panes")[0].scrollIntoView();
        const focused = left();
        source.blur();
        return [focused, left()];
        """,
    )
    assert seen == [[True, "6"], [False, "5"]]


def test_a_race_names_each_handler_and_its_bar_passes_behind_the_labels(browse):
    result = failed()
    result.findings = [race_of_two_handlers()]
    sides, crossed = browse(
        result,
        """
        all(".step")[2].click();
        const isOpaque = (style) => style.backgroundColor.startsWith("rgb(") && style.opacity === "1";
        const crossed = all(".bar").flatMap((bar) => [...bar.parentElement.querySelectorAll("div > div > span")]
            .filter((label) => box(label).left < box(bar).left && box(bar).right < box(label).right)
            .filter((label) => label.matches(".arrow span"))
            .map((label) => {
                label.scrollIntoView({block: "center"});
                const top = page().document.elementFromPoint(box(bar).left + 2, box(label).top + 5);
                return top === label && [label, label.parentElement].every((each, n) =>
                    n ? getComputedStyle(each).opacity === "1" : isOpaque(getComputedStyle(each)));
            }));
        return [shown(".side b"), [...new Set(crossed)]];
        """,
    )
    assert sides == [
        "the handler of step 3 (ask k1 of job (memory 3))",
        "the cycle of step 4 (schedule)",
        "the handler of step 5 (ask k2 of job (memory 3))",
        "the handler of step 6 (release all of job)",
    ]
    assert crossed == [True]


def test_search_finds_paused_functions_jira_ids_files_and_differences(browse):
    result = with_differences(with_findings("new", "pre-existing", "pre-existing"))
    first, second, third = result.findings
    result.findings[1:2] = [
        replace(second, why="It looks like YUNIKORN-4242."),
        race := race_of_two_handlers(),
    ]
    queries = ["GroupTracker.decrease", "yunikorn-4242", third.file, "findVictims", "/ws/v1/partition"]
    seen = browse(
        result,
        f"""
        const found = {queries}.map((words) => choose("words", words));
        choose("words", "");
        return [found, choose("status", "difference").length, shown("output"), ids(".finding")];
        """,
    )
    found = [[race.name], [second.name], [third.name], ["differences-victims"], ["differences-REST-answers"]]
    assert seen == [found, 2, ["0 of 4 findings, 2 of 2 differences"], []]
    assert first.name not in str(found)


def test_after_back_the_list_is_filtered_as_the_box_says(browse):
    seen = browse(
        crowded(),
        """
        all("[name=words]")[0].focus();
        page().document.execCommand("insertText", false, "yunikorn-77");
        await loaded(() => page().location.assign(new URL("other.html", location)));
        await loaded(() => history.back());
        return [all("[name=words]")[0].value, ids(".finding").length, shown("output")];
        """,
    )
    assert seen == ["yunikorn-77", 1, ["1 of 28 findings"]]


def test_clearing_the_filter_leaves_the_old_findings_as_they_were(browse):
    seen = browse(
        crowded(),
        """
        const filterAndClear = () => ["track", "tracker", ""].map((words) => choose("words", words).length);
        const folded = filterAndClear();
        all("#old > summary")[0].click();
        return [folded, filterAndClear()];
        """,
    )
    assert seen == [[28, 27, 8], [28, 27, 28]]


def test_a_copied_command_runs_in_a_folder_that_was_moved(browse, tmp_path):
    command = browse(
        failed(),
        """
        let copied;
        page().navigator.clipboard.writeText = async (text) => { copied = text; };
        all(".command + [data-copy]")[0].click();
        await settle();
        return copied;
        """,
    )
    moved = (tmp_path / "out").rename(tmp_path / "my downloads")
    script = f'yunicheck() {{ {shlex.quote(sys.executable)} -m yunicheck "$@"; }}; {command}'
    done = subprocess.run(["sh", "-c", script], cwd=moved, env=os.environ, capture_output=True, check=False)
    assert (done.returncode, b"FAILED tracker-usage" in done.stdout) == (1, True)


def test_a_green_report_leads_with_the_behaviour_and_folds_the_old_findings(browse):
    [verdict, line], cards, headings, overflows = browse(
        green(), 'return [shown(".verdict, header p"), ids(".finding"), shown("h2"), overflow()];'
    )
    assert (verdict, cards, overflows) == ("PASS", [], False)
    assert line.startswith("Behaviour is unchanged in 26,348 steps; no new findings")
    assert headings == ["Situations reached", "Statements covered: 75.0%"]


def test_an_inconclusive_report_says_why(browse):
    seen = browse(
        Result(verb="check", target="model", inconclusive=[INTERRUPTED, "pkg/" + "long/" * 60]),
        'return [shown(".verdict, h2, li:first-child"), overflow()];',
    )
    assert seen == [["INCONCLUSIVE", "Why this run is inconclusive", INTERRUPTED], False]


def test_a_shims_report_has_lanes_for_kubernetes_and_the_shim(browse, tmp_path):
    result = failed()
    [finding] = result.findings
    shim = TargetSpec(Driver(Source("v1.9.0", tmp_path, "v1.9.0", SHIM), Path("driver")))
    trace = [
        replace(each, parts=((each.op, Step(each.after, each.messages)),))
        if isinstance(each.op, ops.Request)
        else each
        for each in finding.trace
    ]
    result.findings = [replace(finding, target=shim, trace=tuple(trace))]
    lanes, apart, arrows, [command], overflows = browse(
        result,
        """
        const lanes = all(".lanes b"), [diagram] = all(".diagram");
        const edges = [box(diagram).left, ...lanes.flatMap((each) => [box(each).left, box(each).right]), box(diagram).right];
        const laneAt = (x) => lanes.find((lane) => Math.abs((box(lane).left + box(lane).right) / 2 - x) < 3)?.innerText;
        return [
            shown(".lanes b"),
            edges.every((edge, n) => !n || edge >= edges[n - 1]),
            all(".step:first-child .arrow").map((each) => [box(each).left, box(each).right].map(laneAt)),
            shown(".command"),
            overflow(),
        ];
        """,
    )
    assert (lanes, apart, overflows) == (["Kubernetes", "shim", "core", "locks", "timers"], True, False)
    assert arrows[:2] == [["Kubernetes", "shim"], ["shim", "core"]]
    assert command.endswith("--shim v1.9.0")
