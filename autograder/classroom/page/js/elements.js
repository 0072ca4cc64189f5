// The scripts are joined into one module. None of them ever assigns HTML: a string becomes a text node.

function byId(id) {
  return document.getElementById(id);
}

/** `kind` is a tag and its classes, as in "div.code". Children that are missing or empty are left out. */
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat()) {
    if (child) node.append(child);
  }
  return node;
}
