"use strict";

// The arrow keys move the finding that was last opened or clicked.
let active = document.querySelector(".finding[open]");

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

for (const finding of document.querySelectorAll(".finding")) {
  if (finding.open) show(finding, positionOf(finding));
  finding.addEventListener("toggle", () => {
    if (!finding.open) return;
    active = finding;
    show(finding, positionOf(finding));
  });
  finding.addEventListener("click", ({ target }) => {
    active = finding;
    const [button, step] = [target.closest("[data-move]"), target.closest(".step")];
    if (button) show(finding, positionOf(finding) + Number(button.dataset.move));
    if (step) show(finding, stepsOf(finding).indexOf(step));
  });
}

document.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!move || !active?.open || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(active, positionOf(active) + move);
});

const linked = document.getElementById(location.hash.slice(1));
if (linked) linked.open = true;
