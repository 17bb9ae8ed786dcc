// Drawing the editor. The person's text only ever goes in as text nodes.

const STATUS_NAMES = { draft: "Not confirmed yet", skipped: "Skipped", confirmed: "✓ Confirmed" };

export class View {
  #drawn = {};
  #warning = null;

  constructor(root) {
    this.root = root;
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  /** Shown in place of the hint until the sentence or the selection changes. */
  warn(text) {
    this.#warning = text;
  }

  get warned() {
    return this.#warning != null;
  }

  draw(session, options) {
    const { card, deck, line } = session;
    if (options !== this.#drawn.options) this.#drawTypes(options.types);
    if (card !== this.#drawn.card || card?.spans !== this.#drawn.spans) {
      this.#drawCard(card, options.types);
    }
    const { selection } = session;
    const { card: lastCard, spans, selection: lastSelection } = this.#drawn;
    if (card !== lastCard || card?.spans !== spans || selection !== lastSelection) this.#warning = null;
    this.#drawn = { options, card, spans: card?.spans, selection };
    this.#drawSelection(session);
    this.#drawCounts(line.counts, options);
    this.#drawSaving(line);
    this.part("empty").textContent = card ? "" : deck.loaded ? options.whenEmpty : "Loading…";
    this.part("about").replaceChildren(...(card ? about(card, options.author) : []));
    this.part("accept").firstChild.textContent = card?.spans.length === 0 ? "Nothing here" : "Accept";
    for (const name of ["accept", "skip"]) this.part(name).disabled = !card;
    this.part("undo").disabled = !session.canUndo;
  }

  #drawTypes(types) {
    const buttons = types.map((type) => {
      const key = type.hotkey ? [element("kbd", "", type.hotkey.toUpperCase())] : [];
      const button = element("button", "type", ...key, element("bdi", "", type.name));
      button.append(element("span", "count"));
      button.dataset.type = type.id;
      button.title = type.description;
      button.style.setProperty("--colour", type.colour);
      return button;
    });
    this.part("types").replaceChildren(...buttons);
  }

  #drawCard(card, types) {
    const sentence = this.part("sentence");
    sentence.replaceChildren();
    sentence.dataset.id = card?.id ?? "";
    for (const side of ["before", "after"]) {
      const context = card?.[side];
      this.part(side).textContent = context?.text ?? "";
      this.part(side).classList.toggle("elsewhere", Boolean(context && !context.sameDocument));
    }
    let parent = sentence;
    card?.words.forEach((text, number) => {
      if (number) parent.append(gapBefore(card, number));
      const word = element("span", "word", text);
      word.dataset.word = number;
      const span = card.spans.find((s) => s.start <= number && number < s.end);
      if (span?.start === number) {
        parent = sentence.appendChild(element("mark", span.score == null ? "own" : "suggested"));
        parent.dataset.start = number;
        word.append(handle("start"));
      }
      parent.append(word);
      if (span?.end === number + 1) {
        const type = types.find(({ id }) => id === span.type);
        parent.style.setProperty("--colour", type?.colour ?? "gray");
        word.append(handle("end"));
        parent.append(caption(type?.name ?? "?", span.score));
        parent = sentence;
      }
    });
  }

  #drawSelection({ card, range, selectedSpan }) {
    for (const word of this.root.querySelectorAll(".word")) {
      const number = Number(word.dataset.word);
      const inside = range && !selectedSpan && range.start <= number && number < range.end;
      word.classList.toggle("selected", Boolean(inside));
    }
    for (const mark of this.root.querySelectorAll("mark")) {
      mark.classList.toggle("selected", Number(mark.dataset.start) === selectedSpan?.start);
    }
    this.root.classList.toggle("choosing", Boolean(range && !selectedSpan));
    const words = range && `“${textOf(card, range)}”`;
    let hint = "Drag across words or double-click one, then pick its type. Or use ← and →.";
    if (card?.spans.some((span) => span.score != null)) {
      hint = "Dashed boxes are suggestions. Correct any that are wrong or missing, then accept.";
    }
    if (range) hint = `Pick a type for ${words}: click it above, or press its key.`;
    if (selectedSpan) hint = `${words}: drag an edge, pick another type, or press Delete.`;
    setText(this.part("hint"), card ? (this.#warning ?? hint) : "");
    this.part("hint").classList.toggle("trouble", this.warned);
  }

  #drawCounts(counts, { types, examplesWanted, advice }) {
    if (!counts) return;
    const examples = (id) => counts.examples[id] ?? 0;
    for (const button of this.root.querySelectorAll(".type")) {
      const count = examples(button.dataset.type);
      button.lastChild.textContent = count < examplesWanted ? `${count}/${examplesWanted}` : count;
      button.lastChild.title = `${count} examples in confirmed sentences`;
    }
    const [confirmed, all] = [counts.confirmed, counts.sentences].map((n) => n.toLocaleString("en"));
    this.part("progress").textContent = `${confirmed} of ${all} sentences confirmed`;
    const ready = types.every((type) => examples(type.id) >= examplesWanted);
    setText(this.part("advice"), ready ? advice : "");
  }

  #drawSaving({ outbox, problem, refused }) {
    let text = outbox.length ? "Saving…" : "All saved";
    if (refused) text = `${refused} not saved: the sentence was confirmed in another tab, or removed.`;
    if (problem) text = problem;
    if (problem && outbox.length) text += ` ${outbox.length} changes are kept here until it is back.`;
    this.part("saving").textContent = text;
    this.part("saving").classList.toggle("trouble", Boolean(problem || refused));
  }
}

function gapBefore({ offsets }, number) {
  return offsets[number - 1][1] < offsets[number][0] ? " " : "";
}

function textOf(card, { start, end }) {
  const words = card.words.slice(start, end);
  return words.map((word, n) => (n ? gapBefore(card, start + n) : "") + word).join("");
}

function about(card, me) {
  const notes = [element("span", "", `Sentence ${card.id}`)];
  if (STATUS_NAMES[card.status]) notes.push(element("span", card.status, STATUS_NAMES[card.status]));
  if (card.author && card.author !== me) notes.push(element("span", "", `Labels: ${card.author}`));
  if (card.confidence != null && card.status !== "confirmed") {
    notes.push(element("span", "", `Model is ${percent(card.confidence)} sure`));
  }
  return notes;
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

function percent(share) {
  return `${Math.floor(100 * share)}%`;
}

/** Writing the same text again would make a screen reader say it again. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}
