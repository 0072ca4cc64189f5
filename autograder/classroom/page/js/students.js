// The list of students, narrowed by the search box or by a link from the overview.

const ROWS_AT_FIRST = 100; // laying out thousands of rows would hold up every keystroke

const search = byId("search");
const studentTable = document.querySelector("#students table");
const studentRows = [...studentTable.tBodies[0].rows]; // in the order that the links' places refer to
const searchTexts = new Map(studentRows.map((row) => [row, searchTextOf(row)]));

let selection = null; // or the title and the rows of the link that was followed
let showsAll = false;

/** The same for Zoë and ZOE. */
function plain(text) {
  return text.normalize("NFKD").replace(/\p{Mark}/gu, "").toLowerCase();
}

function searchTextOf(row) {
  const cells = [...row.querySelectorAll(".name, .sid, .email")];
  return plain([row.dataset.submission, ...cells.map((cell) => cell.textContent)].join(" "));
}

function searchWords() {
  return plain(search.value).match(/[^\s,;<>]+/g) ?? []; // as pasted from a roster or an email's header
}

function isNarrowed() {
  return selection !== null || searchWords().length > 0;
}

/** In the order of the table. */
function listedRows() {
  const words = searchWords();
  return [...studentTable.tBodies[0].rows]
    .filter((row) => !selection || selection.rows.has(row))
    .filter((row) => words.every((word) => searchTexts.get(row).includes(word)));
}

function anchorOf(row) {
  return row.querySelector(".name a").getAttribute("href");
}

function selectionOf(link) {
  const places = link.dataset.places.match(/\d+/g) ?? [];
  return { title: link.title, rows: new Set(places.map((place) => studentRows[place])) };
}

function drawList() {
  const listed = listedRows();
  const shown = new Set(showsAll ? listed : listed.slice(0, ROWS_AT_FIRST));
  for (const row of studentRows) {
    row.hidden = !shown.has(row);
  }
  studentTable.classList.remove("unready");
  const count = `${listed.length} of ${studentRows.length} submissions`;
  byId("count").textContent = selection ? `${selection.title}: ${count}` : count;
  byId("everybody").hidden = !isNarrowed();
  byId("show-all").hidden = shown.size === listed.length;
  byId("show-all").textContent = `Show all ${listed.length}`;
}

studentTable.addEventListener("sorted", drawList);
byId("show-all").addEventListener("click", () => {
  showsAll = true;
  drawList();
});
