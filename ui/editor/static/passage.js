// Drawing one sentence with its spans. The person's text only ever goes in as text nodes.

export function drawPassage(node, card, types) {
  node.replaceChildren();
  node.dataset.id = card.id;
  let parent = node;
  card.words.forEach((text, number) => {
    if (number) parent.append(gapBefore(card, number));
    const word = element("span", "word", text);
    word.dataset.word = number;
    const span = card.spans.find((s) => s.start <= number && number < s.end);
    if (span?.start === number) {
      parent = node.appendChild(element("mark", span.score == null ? "own" : "suggested"));
      parent.dataset.start = number;
      word.append(handle("start"));
    }
    parent.append(word);
    if (span?.end === number + 1) {
      const type = types.find(({ id }) => id === span.type);
      parent.style.setProperty("--colour", type?.colour ?? "gray");
      word.append(handle("end"));
      parent.append(caption(type?.name ?? "?", span.score));
      parent = node;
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

function gapBefore({ offsets }, number) {
  return offsets[number - 1][1] < offsets[number][0] ? " " : "";
}

function caption(name, score) {
  const remove = element("button", "remove", "×");
  remove.tabIndex = -1; // Delete does the same
  remove.ariaLabel = remove.title = "Remove this label";
  const confidence = score == null ? [] : [element("span", "score", percent(score))];
  return element("span", "caption", element("bdi", "", name), ...confidence, remove);
}

function handle(edge) {
  const grip = element("span", `handle ${edge}`);
  grip.dataset.edge = edge;
  return grip;
}
