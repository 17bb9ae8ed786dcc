// Drawing one sentence with its spans. The person's text only ever goes in as text nodes.

/** A span inside another is a mark inside a mark. One that outlasts another goes on in a second mark. */
export function drawPassage(node, card, types, { spans = card.spans, editable = true } = {}) {
  node.replaceChildren();
  const open = []; // the marks around the present word, outermost first
  const parent = () => open.at(-1)?.mark ?? node;
  card.words.forEach((text, number) => {
    if (number) parent().append(gapBefore(card, number));
    const word = element("span", "word", text);
    word.dataset.word = number;
    spans.forEach((span, index) => {
      if (span.start > number || span.end <= number || open.some((one) => one.span === span)) return;
      const mark = parent().appendChild(element("mark", span.score == null ? "own" : "suggested"));
      Object.assign(mark.dataset, { start: span.start, index });
      mark.style.setProperty("--colour", types.find(({ id }) => id === span.type)?.colour ?? "gray");
      mark.classList.toggle("resumed", span.start < number);
      if (editable && span.start === number) word.append(handle("start", index));
      open.push({ span, mark, index });
    });
    parent().append(word);
    const ending = open.findIndex(({ span }) => span.end === number + 1);
    for (const { span, mark, index } of ending < 0 ? [] : open.splice(ending)) {
      mark.classList.toggle("broken", span.end > number + 1);
      if (span.end > number + 1) continue;
      if (editable) word.append(handle("end", index));
      mark.append(caption(types.find(({ id }) => id === span.type)?.name ?? "?", span.score, editable));
    }
  });
}

export function textOf(card, { start, end }) {
  const words = card.words.slice(start, end);
  return words.map((word, n) => (n ? gapBefore(card, start + n) : "") + word).join("");
}

export function percent(share) {
  return `${Math.floor(100 * share)}%`;
}

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** A button that the editor's click handler turns into `action(...parameters)`. */
export function actionButton(className, action, parameters, ...children) {
  const button = element("button", className, ...children);
  Object.assign(button.dataset, { action, parameters: JSON.stringify(parameters) });
  return button;
}

function gapBefore({ offsets }, number) {
  return offsets[number - 1][1] < offsets[number][0] ? " " : "";
}

function caption(name, score, editable) {
  const node = element("span", "caption", element("bdi", "", name));
  if (score != null) node.append(element("span", "score", percent(score)));
  if (editable) {
    const remove = node.appendChild(element("button", "remove", "×"));
    remove.tabIndex = -1; // Delete does the same
    remove.ariaLabel = remove.title = "Remove this label";
  }
  return node;
}

function handle(edge, index) {
  const grip = element("span", `handle ${edge}`);
  Object.assign(grip.dataset, { edge, index });
  return grip;
}
