// A student's code and the grader's feedback, in boxes that scroll sideways and never wrap.

function codeBox(lines) {
  return element("div.code", element("div", lines));
}

/** Lines `first` to `last` of a file, counted from 1, with those at fault marked. */
function numberedLines(entry, file, first = 1, last = Infinity) {
  const texts = entry.code[file].split("\n").slice(first - 1, last);
  while (texts.at(-1)?.trim() === "") texts.pop();
  return texts.map((text, offset) => {
    const number = first + offset;
    const isAtFault = entry.marks.some((mark) => mark.file === file && mark.line === number);
    const line = element(isAtFault ? "mark" : "div", text);
    line.dataset.number = number; // drawn by the styles, so that it is not copied with the code
    return line;
  });
}

function difference([before, after]) {
  const removed = before.map((text) => element("div.removed", text));
  const added = after.map((text) => element("div.added", text));
  return codeBox([...removed, ...added]);
}

/** Sentences wrap. Indented lines are matrices, code and tracebacks, and keep their shape. */
function feedbackText(text) {
  const blocks = text.match(/(?:^ .*\n?)+|^.+/gm) ?? [];
  return blocks.map((block) => (block.startsWith(" ") ? element("pre", block.trimEnd()) : element("p", block)));
}
