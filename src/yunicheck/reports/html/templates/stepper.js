const findings = [...document.querySelectorAll(".finding")];
// The one that was last clicked or linked to.
let touched;

const stepsOf = (finding) => [...finding.querySelectorAll(".step")];
const positionOf = (finding) => stepsOf(finding).findIndex((step) => step.hasAttribute("aria-current"));

function show(finding, wanted) {
  const steps = stepsOf(finding);
  if (!steps.length) return;
  const at = Math.max(0, Math.min(steps.length - 1, wanted));
  finding.querySelectorAll(".changed").forEach((panel, index) => {
    panel.hidden = index !== at;
    steps[index].classList.toggle("later", index > at);
    steps[index].ariaCurrent = index === at ? "step" : null;
  });
  const [back, next] = finding.querySelectorAll("[data-move]");
  back.disabled = at === 0;
  next.disabled = at === steps.length - 1;
  // scrollIntoView would move the page too, and the buttons with it.
  const list = steps[at].parentElement;
  list.scrollTop = steps[at].offsetTop - (list.clientHeight - steps[at].offsetHeight) / 2;
}

function heightInView(finding) {
  const panes = finding.querySelector(".panes");
  if (!finding.open || !panes?.checkVisibility()) return 0;
  const { top, bottom } = panes.getBoundingClientRect();
  return Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
}

// The arrow keys never move what is out of sight. Of two in view, the one touched need show only half as much.
function inView() {
  const weight = (finding) => heightInView(finding) * (finding === touched ? 2 : 1);
  return findings.filter(weight).sort((one, other) => weight(other) - weight(one))[0];
}

for (const finding of findings) {
  if (finding.open) show(finding, positionOf(finding));
  finding.addEventListener("toggle", () => finding.open && show(finding, positionOf(finding)));
  finding.addEventListener("click", ({ target }) => {
    touched = finding;
    const [button, step] = [target.closest("[data-move]"), target.closest(".step")];
    if (button) show(finding, positionOf(finding) + Number(button.dataset.move));
    if (step) show(finding, stepsOf(finding).indexOf(step));
  });
}

document.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const needsKeys = document.activeElement?.matches("input, select, .source");
  const finding = move && !needsKeys && !(event.altKey || event.ctrlKey || event.metaKey) && inView();
  if (!finding) return;
  event.preventDefault();
  show(finding, positionOf(finding) + move);
});
