// Getting to a finding, by the filter or by a link, and taking text away from it.
const filter = document.getElementById("filter");
const old = document.getElementById("old");

function applyFilter() {
  const [words, status, property] = ["words", "status", "property"].map((name) => filter.elements[name].value);
  const wanted = words.toLowerCase().split(/\s+/);
  for (const each of findings) {
    const has = each.dataset;
    each.hidden = !(
      wanted.every((word) => has.words.includes(word)) &&
      ["", has.status].includes(status) &&
      ["", has.property].includes(property)
    );
  }
  const narrowed = Boolean(words.trim() || status || property);
  const count = findings.filter((each) => !each.hidden).length;
  filter.elements.count.value = `${narrowed ? `${count} of ` : ""}${findings.length} findings`;
  document.body.classList.toggle("narrowed", narrowed);
  if (!old) return;
  old.hidden = !old.querySelector(".finding:not([hidden])");
  old.open ||= narrowed;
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
if (filter) applyFilter();
followLink();
