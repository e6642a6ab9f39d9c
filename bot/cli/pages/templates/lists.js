"use strict";
// Every row is already in the page. This script only hides and shows them, and never builds HTML.

const byId = (id) => document.getElementById(id);

/** Shows some of a list's rows a page at a time: laying out thousands at once would freeze the tab. */
function pager(button, afterShowing) {
  const list = byId(button.dataset.more);
  const size = Number(button.dataset.size);
  let chosen = [];
  let visible = [...list.querySelectorAll(":scope > :not([hidden])")];

  function showFirst(count) {
    const next = chosen.slice(0, count);
    const staying = new Set(next);
    for (const row of visible) row.hidden = !staying.has(row);
    for (const row of next) row.hidden = false;
    visible = next;
    list.hidden = !chosen.length;
    button.hidden = visible.length === chosen.length;
    afterShowing?.(visible, chosen.length);
  }

  button.addEventListener("click", () => {
    const first = chosen[visible.length];
    showFirst(visible.length + 10 * size);
    first.querySelector("summary, a")?.focus();
  });
  return (rows) => {
    chosen = rows;
    showFirst(size);
  };
}

function hasWord(row, word) {
  if (/^#\d+$/.test(word)) return word === `#${row.dataset.number}`;
  // Replies are left out: they share so many words that a search would find most rows.
  return [...row.querySelectorAll(".title, .facts, .error")].some((part) => part.textContent.toLowerCase().includes(word));
}

/** The filter is kept in the address, so that links can set it, and a reload or Back finds it again. */
function filter(form, button) {
  const rows = [...byId("list").children];
  const fields = [...form.querySelectorAll("[name]")];
  const unfold = form.elements.unfold;
  const show = pager(button, (visible, matching) => {
    if (unfold?.checked) for (const row of visible) row.firstElementChild.open = true;
    const { all, some } = byId("status").dataset;
    byId("status").textContent = (visible.length < matching ? some : all)
      .replaceAll("%matching", matching.toLocaleString("en"))
      .replaceAll("%shown", visible.length.toLocaleString("en"));
  });

  function apply() {
    const words = form.elements.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const menus = fields.filter((field) => field.tagName === "SELECT" && field.value);
    const matches = (row) =>
      menus.every(({ name, value }) => row.dataset[name].split(" ").includes(value)) &&
      words.every((word) => hasWord(row, word));
    show(rows.filter(matches));
  }

  function readAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    for (const field of fields) {
      if (field === unfold) field.checked = wanted.has(field.name);
      else field.value = wanted.get(field.name) ?? "";
    }
    apply();
  }

  function writeAddress() {
    apply();
    const chosen = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", `#${chosen}`);
  }

  form.addEventListener("input", writeAddress);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => {
    form.reset();
    writeAddress();
  });
  unfold?.addEventListener("change", () => {
    if (!unfold.checked) for (const row of rows) row.firstElementChild.open = false;
  });
  document.addEventListener("click", ({ target }) => {
    if (!target.closest('a[href^="#"][href*="="]')) return;
    // After the browser has noted where Back returns to.
    setTimeout(() => {
      form.parentElement.focus({ preventScroll: true });
      form.parentElement.scrollIntoView();
    });
  });
  window.addEventListener("hashchange", readAddress);
  readAddress();
}

for (const button of document.querySelectorAll("[data-more]")) {
  if (button.dataset.more === "list") filter(byId("filter"), button);
  else pager(button)([...byId(button.dataset.more).children]);
}
