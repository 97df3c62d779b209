
"use strict";
const search = document.getElementById("search");
const onlyRaw = document.getElementById("only-raw");
const onlySensitive = document.getElementById("only-sensitive");
const rows = Array.from(document.querySelectorAll("tbody tr"), row => ({
  row,
  text: Array.from(row.cells, cell => cell.textContent).join(" ").toLowerCase(),
  name: (row.cells[0].textContent + "." + row.cells[1].textContent).toLowerCase(),
  raw: row.querySelector(".raw, .maybe-raw") !== null,
  sensitive: row.querySelector(".sensitive") !== null,
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const {row, text, name, raw, sensitive} of rows) {
    const matches = words.every(word => text.includes(word) || name.includes(word))
        && (raw || !onlyRaw.checked)
        && (sensitive || !onlySensitive.checked);
    row.hidden = !matches;
    shown += matches ? 1 : 0;
  }
  document.getElementById("count").textContent = `${shown} of ${rows.length} columns`;
}

const filters = document.getElementById("filters");
filters.addEventListener("input", filter);
filters.hidden = false;
filter();
