"use strict";
// Every issue is already in the page. This script only hides and shows them, and never builds HTML.

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");

/** Shows some of a list's items a page at a time: laying out thousands at once would freeze the tab. */
function pager(list, afterShowing) {
  const button = document.querySelector(`[data-more="${list.id}"]`);
  const page = Number(list.dataset.page);
  let chosen = [];
  let visible = [...list.querySelectorAll(":scope > :not([hidden])")];

  function showFirst(count) {
    const next = chosen.slice(0, count);
    const staying = new Set(next);
    for (const item of visible) item.hidden = !staying.has(item);
    for (const item of next) item.hidden = false;
    visible = next;
    list.hidden = !chosen.length;
    button.hidden = visible.length === chosen.length;
    afterShowing?.(visible, chosen.length);
  }

  button.addEventListener("click", () => {
    const first = chosen[visible.length];
    showFirst(visible.length + 10 * page);
    first.querySelector("summary, a").focus();
  });
  return (items) => {
    chosen = items;
    showFirst(page);
  };
}

const form = byId("filter");
const issues = [...byId("list").children];
const searchTexts = new Map();

const showIssues = pager(byId("list"), (visible, matching) => {
  if (byId("unfold").checked) for (const issue of visible) issue.firstElementChild.open = true;
  const { all, some, none } = byId("status").dataset;
  const status = all + (visible.length < matching ? some : "");
  byId("status").textContent = matching
    ? status.replace("%matching", number(matching)).replace("%shown", number(visible.length))
    : none;
});

// Replies are left out: they share so many words that a search would find most issues.
function searchText(issue) {
  if (!searchTexts.has(issue)) {
    const parts = [...issue.querySelectorAll(".title, .facts, .error")].map((part) => part.textContent);
    searchTexts.set(issue, parts.join(" ").toLowerCase());
  }
  return searchTexts.get(issue);
}

function applyFilter() {
  const { search, result, family, series } = Object.fromEntries(new FormData(form));
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (issue) =>
    (!result || issue.dataset.result.split(" ").includes(result)) &&
    (!family || issue.dataset.family === family) &&
    (!series || issue.dataset.series === series) &&
    words.every((word) => searchText(issue).includes(word));
  showIssues(issues.filter(matches));
}

form.addEventListener("input", applyFilter);
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => {
  form.reset();
  applyFilter();
});
byId("unfold").addEventListener("change", ({ target }) => {
  for (const issue of issues) issue.firstElementChild.open = target.checked && !issue.hidden;
});

// A link in a chart sets the filter on its way to the list.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[data-filter]");
  if (!link) return;
  form.reset();
  form.elements[link.dataset.filter].value = link.dataset.value;
  applyFilter();
});

applyFilter();
for (const list of document.querySelectorAll("[data-page]:not(#list)")) pager(list)([...list.children]);
