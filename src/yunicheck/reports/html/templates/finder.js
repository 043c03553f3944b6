// Getting to a finding or a difference, by the filter or by a link, and taking text away from it.
const filter = document.getElementById("filter");
const old = document.getElementById("old");
const differences = [...document.querySelectorAll(".difference")];
// Whether the old findings were open before the filter opened them.
let oldWasOpen;

// Application.tryNode finds objects.(*Application).tryNode too.
const plain = (text) => text.toLowerCase().replace(/\(\*|\)/g, "");

// Steps and settings are left out, since nearly all findings have the same.
function wordsOf(card) {
  const parts = [...card.querySelectorAll(":scope > :not(.panes, .settings, .listing)")];
  return plain([card.dataset.words, ...parts.map((each) => each.textContent)].join(" "));
}

function applyFilter() {
  const [words, status, property] = ["words", "status", "property"].map((name) => filter.elements[name].value);
  const wanted = plain(words).split(/\s+/);
  for (const each of [...findings, ...differences]) {
    each.words ??= wordsOf(each);
    each.hidden = !(
      wanted.every((word) => each.words.includes(word)) &&
      ["", each.dataset.status].includes(status) &&
      ["", each.dataset.property].includes(property)
    );
  }
  const narrowed = Boolean(words.trim() || status || property);
  const shown = (cards) => (narrowed ? `${cards.filter((each) => !each.hidden).length} of ` : "");
  const count = (cards, noun) => cards.length && `${shown(cards)}${cards.length} ${noun}${cards[1] ? "s" : ""}`;
  filter.elements.count.value = [count(findings, "finding"), count(differences, "difference")].filter(Boolean).join(", ");
  document.body.classList.toggle("narrowed", narrowed);
  if (!old) return;
  old.hidden = !old.querySelector(".finding:not([hidden])");
  oldWasOpen ??= old.open;
  old.open = narrowed || oldWasOpen;
  if (!narrowed) oldWasOpen = undefined;
}

function followLink() {
  const linked = document.getElementById(location.hash.slice(1));
  if (!linked) return;
  if (filter && !linked.checkVisibility()) {
    filter.reset();
    applyFilter();
  }
  for (let each = linked; each; each = each.parentElement) if (each.matches("details")) each.open = true;
  if (findings.includes(linked)) touched = linked;
  linked.scrollIntoView();
}

async function copy(button) {
  const block = button.previousElementSibling;
  getSelection().selectAllChildren(block);
  // A page that is served over plain HTTP has no navigator.clipboard.
  const done = await navigator.clipboard?.writeText(block.textContent).then(() => true, () => false);
  button.textContent = done || document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

filter?.addEventListener("input", applyFilter);
filter?.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  // A link to where the address already points changes no hash.
  if (target.matches("a") && target.getAttribute("href") === location.hash) followLink();
});
addEventListener("hashchange", followLink);
// After Back, the browser fills the box again only once this script has run.
if (filter) addEventListener("pageshow", applyFilter);
followLink();
