// Drawing the text: one sentence, or a document in its paragraphs with a list of its entities.

import { actionButton, drawPassage, element, textOf } from "./passage.js";
import { areSame } from "./spans.js";

const MOST_ENTITIES = 200;
// The browser skips the blocks that are off the screen, so none may be very long.
const SENTENCES_IN_A_BLOCK = 40;

export class Sheet {
  #passages = new Map(); // for each card on show: its node, and what was drawn in it
  #versions = {};

  constructor(root) {
    [this.text, this.versions, this.entities] = ["text", "versions", "entities"].map((name) => root.querySelector(`.${name}`));
  }

  /** Have everything drawn anew. */
  reset() {
    this.#passages.clear();
    this.#versions = {};
  }

  draw({ list, card: current, document: whole }, types) {
    const { visible } = list;
    const before = this.#passages;
    let changed = visible.length !== before.size || visible.some((card) => !before.has(card));
    if (changed || !visible.length) {
      this.#passages = new Map(visible.map((card) => [card, before.get(card) ?? { node: passageOf(card) }]));
      this.#arrange(visible, before);
    }
    for (const [card, drawn] of this.#passages) {
      const status = card.reserved && card.status !== "confirmed" ? "check" : card.taken ? "taken" : card.status;
      const look = `passage${card === current ? " sentence" : ""}${card.flags?.length ? " flagged" : ""}`;
      if (drawn.spans !== card.spans) drawPassage(drawn.node, card, types);
      if (drawn.status !== status) drawn.node.dataset.status = status;
      if (drawn.look !== look) drawn.node.className = look;
      changed ||= drawn.spans !== card.spans;
      Object.assign(drawn, { spans: card.spans, status, look });
    }
    if (whole && (changed || !this.entities.firstChild)) this.#drawEntities(visible, types);
    if (!whole) this.entities.replaceChildren();
    this.#drawVersions(current, types);
  }

  /** A part that is added at the end leaves what is above it alone. */
  #arrange(cards, before) {
    const old = [...before.keys()];
    const kept = old.length > 1 && old.every((card, n) => card === cards[n]) ? old.length : 0;
    if (!kept) this.text.replaceChildren();
    let block = this.text.lastChild;
    for (const card of cards.slice(kept)) {
      const breaks = card.gap?.match(/\r\n|[\n\r\f\u2029]/g)?.length ?? 0;
      if (!block || breaks > 1 || block.childElementCount >= SENTENCES_IN_A_BLOCK) {
        block = this.text.appendChild(element("p", breaks > 1 ? "block paragraph" : "block"));
        block.dir = "auto";
      } else block.append(breaks ? element("br", "") : (card.gap ?? " "));
      block.append(this.#passages.get(card).node);
    }
  }

  #drawEntities(cards, types) {
    const found = new Map();
    for (const card of cards) {
      for (const span of card.spans) {
        const text = textOf(card, span);
        const key = `${span.type} ${text}`;
        const entry = found.get(key) ?? found.set(key, { text, type: span.type, count: 0, own: 0 }).get(key);
        entry.count += 1;
        entry.own += span.score == null;
      }
    }
    const commonest = [...found.values()].sort((a, b) => b.count - a.count).slice(0, MOST_ENTITIES);
    const isPart = cards[0]?.before?.sameDocument || cards.at(-1)?.after?.sameDocument;
    this.entities.replaceChildren(element("h3", "", isPart ? "In this part of the document" : "In this document"));
    for (const { id, name, colour } of types) {
      const buttons = commonest
        .filter(({ type }) => type === id)
        .map(({ text, count, own }) =>
          actionButton(own ? "entity" : "entity quiet", "visit", [text, id], element("bdi", "", text), element("span", "count", count)),
        );
      if (!buttons.length) continue;
      this.entities.appendChild(element("section", "", element("h4", "", name), ...buttons)).style.setProperty("--colour", colour);
    }
  }

  #drawVersions(card, types) {
    const { versions = [], spans } = card ?? {};
    if (this.#versions.card === card && this.#versions.spans === spans) return;
    this.#versions = { card, spans };
    const rows = versions.map((version, number) => {
      const words = Object.assign(element("span", "words"), { dir: "auto" });
      drawPassage(words, card, types, { spans: version.spans, editable: false });
      const row = actionButton("version", "pick", [number], element("bdi", "name", version.name), words);
      row.ariaPressed = areSame(version.spans, spans);
      return row;
    });
    this.versions.replaceChildren(...rows);
  }
}

function passageOf(card) {
  const node = element("span", "passage");
  node.dataset.id = card.id;
  return node;
}
