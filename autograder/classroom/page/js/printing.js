// Paper has no links or folds, so the entries of the listed students who lost points follow the list.

let openedForPrint = [];

function beforePrint() {
  if (byId("entry").hidden) addEntries();
  const folds = document.querySelectorAll(".more, #entry details:not(.file)");
  const closed = [...folds].filter((fold) => !fold.open);
  for (const fold of closed) fold.open = true;
  openedForPrint.push(...closed);
}

function addEntries() {
  const rows = listedRows();
  for (const row of rows) row.hidden = false;
  const entries = rows.map((row) => entryAt(anchorOf(row)));
  const withFeedback = entries.filter((entry) => entry.checks.length > 0 || entry.warning);
  byId("printed-entries").replaceChildren(...withFeedback.map(drawEntry));
}

function afterPrint() {
  for (const fold of openedForPrint) fold.open = false;
  openedForPrint = [];
  byId("printed-entries").replaceChildren();
  drawList();
}

addEventListener("beforeprint", beforePrint);
addEventListener("afterprint", afterPrint);
