"use strict";
// Every answer is already in the page. This script only hides and shows them, and never builds HTML.

const form = document.getElementById("filter");
const list = document.getElementById("answer-list");
const more = document.getElementById("more");
const page = Number(list.dataset.page);
let limit = page;

function show(count) {
  const { search, rule, result } = Object.fromEntries(new FormData(form));
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  let matching = 0;
  for (const answer of list.children) {
    const title = answer.querySelector(".title").textContent.toLowerCase();
    const matches =
      (!rule || answer.dataset.rule === rule) &&
      (!result || answer.dataset.result === result) &&
      words.every((word) => title.includes(word));
    if (matches) matching += 1;
    answer.hidden = !matches || matching > count;
  }
  limit = count;
  list.hidden = !matching;
  more.hidden = matching <= count;
  document.getElementById("matching").textContent = matching.toLocaleString("en");
}

form.addEventListener("input", () => show(page));
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => show(limit + 10 * page));

// A rule or a verdict higher up sets the filter on its way to the list, and Clear sets none.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[data-filter], #clear");
  if (!link) return;
  form.reset();
  if (link.dataset.filter) form.elements[link.dataset.filter].value = link.dataset.value;
  show(page);
});

show(page);
