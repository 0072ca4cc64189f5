// Which view is shown. It follows the address, so the browser's Back works and an entry can be bookmarked.

const pageTitle = document.title;
const scrollPositions = new Map(); // by address, of the views that were left for an entry

let listAnchor = "#students"; // where an entry's way back leads

function showView() {
  const entry = entryAt(location.hash);
  if (entry) {
    showEntry(entry);
  } else {
    showClass();
  }
  document.title = entry ? `${entry.who}: ${pageTitle}` : pageTitle;
}

function showClass() {
  const links = [...document.querySelectorAll("a[data-places]")];
  const link = links.find((each) => each.hash === location.hash);
  selection = link ? selectionOf(link) : null;
  listAnchor = link ? link.hash : "#students";
  showsAll = false;
  drawList();
  byId("entry").hidden = true;
  byId("students").hidden = false;
  byId("overview").hidden = isNarrowed();
}

function showEntry(entry) {
  byId("entry").querySelector("article").replaceWith(drawEntry(entry));
  const anchors = listedRows().map(anchorOf);
  const place = anchors.indexOf(location.hash);
  byId("back").href = listAnchor;
  byId("position").textContent = place < 0 ? "" : `${place + 1} of ${anchors.length}`;
  leadTo(byId("previous"), anchors[place - 1]);
  leadTo(byId("next"), anchors[place + 1]);
  byId("entry").hidden = false;
  byId("students").hidden = true;
  byId("overview").hidden = true;
}

function leadTo(link, anchor) {
  if (anchor) {
    link.href = anchor;
  } else {
    link.removeAttribute("href");
  }
}

/** The browser cannot do this itself, since the place was hidden when the address changed. */
function scrollToView() {
  const section = byId(location.hash.slice(1));
  if (section && !isNarrowed()) {
    section.scrollIntoView();
  } else {
    scrollTo(0, 0);
  }
}

addEventListener("hashchange", (event) => {
  const wasInEntry = !byId("entry").hidden;
  if (!wasInEntry) scrollPositions.set(event.oldURL, scrollY);
  showView();
  if (wasInEntry && scrollPositions.has(event.newURL)) {
    scrollTo(0, scrollPositions.get(event.newURL));
  } else {
    scrollToView();
  }
});

// A search is always of the whole class.
search.addEventListener("input", () => {
  if (selection || !byId("entry").hidden) history.pushState(null, "", "#students");
  showView();
  scrollTo(0, 0);
});

search.addEventListener("keydown", (event) => {
  const [first] = listedRows();
  if (event.key === "Enter" && first) location.hash = anchorOf(first);
});

for (const link of document.querySelectorAll("header a, #everybody")) {
  link.addEventListener("click", () => {
    search.value = "";
    scrollPositions.clear();
    if (link.hash === location.hash) showView(); // no hashchange will follow
  });
}

history.scrollRestoration = "manual";
showView();
scrollToView();
