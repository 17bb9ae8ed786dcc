// Drawing the editor. The person's text only ever goes in as text nodes.

import { actionButton, element, percent, textOf } from "./passage.js";
import { Sheet } from "./sheet.js";

const STATUS_NAMES = { draft: "Not confirmed yet", skipped: "Skipped", disputed: "Disputed", confirmed: "✓ Confirmed" };

export class View {
  #drawn = {};
  #selected = [];
  #message = null;
  warning = null;

  constructor(root) {
    this.root = root;
    this.sheet = new Sheet(root);
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  /** Shown in place of the hint until the sentence or the selection changes. */
  warn(text) {
    this.warning = text;
  }

  /** Likewise, for good news. */
  tell(text) {
    this.#message = text;
  }

  /** Whether the text is on screen whole, without scrolling. */
  get showsAll() {
    const { top, bottom } = this.part("text").getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  }

  /** Whether the reader is within two screens of the end of what has been fetched. */
  get nearsEnd() {
    return this.part("text").getBoundingClientRect().bottom < 3 * innerHeight;
  }

  draw(session, options, news, showsGuidelines) {
    const { card, list, queue, outbox } = session;
    this.part("guidelines").hidden = !showsGuidelines;
    this.part("entities").hidden = showsGuidelines || !session.document;
    this.root.classList.toggle("whole", Boolean(session.document));
    if (JSON.stringify(options.types) !== JSON.stringify(this.#drawn.options?.types)) {
      this.#drawTypes(options.types);
      this.sheet.reset();
    }
    this.sheet.draw(session, options.types);
    this.#drawFlags(card, options);
    this.#drawContext(list.visible);
    if (session.document && card !== this.#drawn.card) this.part("sentence").scrollIntoView({ block: "nearest" });
    const { selection } = session;
    const { card: lastCard, spans, selection: lastSelection } = this.#drawn;
    if (card !== lastCard || card?.spans !== spans || selection !== lastSelection) this.warning = this.#message = null;
    this.#drawn = { options, card, spans: card?.spans, flags: card?.flags, selection };
    this.#drawSelection(session);
    this.#drawCounts(outbox.counts, options);
    this.#drawSaving(outbox);
    this.#drawTools(session, options);
    setText(this.part("news"), news.problem ? `No live suggestions. ${news.problem}` : (news.activity ?? ""));
    setText(this.part("empty"), card ? "" : queue.loaded ? options.whenEmpty : "Loading…");
    this.part("about").replaceChildren(...(card ? about(card, options) : []));
    setText(this.part("accept").firstChild, card?.spans.length === 0 ? "Nothing here" : "Accept");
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

  #drawFlags(card, { author }) {
    if (card?.flags === this.#drawn.flags) return;
    const lines = (card?.flags ?? []).map(({ id, words, note, author: who }) => {
      const text = [words && `“${words}”`, note || "Flagged", who !== author && who].filter(Boolean).join(" · ");
      return element("div", "flag", element("bdi", "", `⚑ ${text}`), actionButton("tool", "settleFlag", [id], "Settle"));
    });
    this.part("flags").replaceChildren(...lines);
  }

  #drawContext(cards) {
    for (const [side, context] of [["before", cards[0]?.before], ["after", cards.at(-1)?.after]]) {
      setText(this.part(side), context?.text ?? "");
      this.part(side).classList.toggle("elsewhere", Boolean(context && !context.sameDocument));
    }
  }

  #drawTools({ document: whole, card, range, selectedSpan, open }, { mayReview, hasVocabulary }) {
    const tool = (name) => this.root.querySelector(`[data-action=${name}]`);
    for (const name of ["find", "joinPrevious", "joinNext", "split"]) tool(name).hidden = !mayReview;
    tool("link").hidden = !hasVocabulary;
    tool("find").disabled = tool("link").disabled = !selectedSpan;
    tool("clearSuggestions").disabled = !card?.spans.some((span) => span.score != null);
    tool("split").disabled = !range?.start;
    tool("joinPrevious").disabled = !card?.before?.sameDocument;
    tool("joinNext").disabled = !card?.after?.sameDocument;
    tool("toggleDocument").disabled = tool("history").disabled = tool("flag").disabled = !card;
    setText(tool("toggleDocument"), whole ? "One sentence at a time" : "Whole document");
    tool("earlierPart").hidden = !(whole && whole.shown[0].before?.sameDocument);
    tool("laterPart").hidden = !(whole && whole.shown.at(-1).after?.sameDocument);
    this.part("all").hidden = !(whole && open.length);
    setText(this.part("all"), `Accept all ${open.length}`);
  }

  #drawSelection({ card, range, selectedSpan }) {
    const all = (selector) => [...this.part("sentence").querySelectorAll(selector)];
    for (const node of this.#selected) node.classList.remove("selected");
    if (selectedSpan) this.#selected = all(`mark[data-index="${card.spans.indexOf(selectedSpan)}"]`);
    else this.#selected = range ? all(".word").slice(range.start, range.end) : [];
    for (const node of this.#selected) node.classList.add("selected");
    this.root.classList.toggle("choosing", Boolean(range && !selectedSpan));
    const words = range && `“${textOf(card, range)}”`;
    let hint = "Drag across words or double-click one, then pick its type. Or use ← and →.";
    if (card?.spans.some((span) => span.score != null)) {
      hint = "Dashed boxes are suggestions. Correct any that are wrong or missing, then accept.";
    }
    if (range) hint = `Pick a type for ${words}: click it above, or press its key.`;
    if (selectedSpan) hint = `${words}: drag an edge, pick another type, or press Delete.`;
    setText(this.part("hint"), card ? (this.warning ?? this.#message ?? hint) : "");
    this.part("hint").classList.toggle("trouble", this.warning != null);
  }

  #drawCounts(counts, { types, examplesWanted, advice, queue }) {
    if (!counts) return;
    const examples = (id) => counts.examples[id] ?? 0;
    for (const button of this.root.querySelectorAll(".type")) {
      const count = examples(button.dataset.type);
      button.lastChild.textContent = count < examplesWanted ? `${count}/${examplesWanted}` : count;
      button.lastChild.title = `${count} examples in confirmed sentences`;
    }
    const [confirmed, all] = [counts.confirmed, counts.sentences].map((n) => n.toLocaleString("en"));
    this.part("progress").textContent = queue.statuses.join() === "disputed"
      ? `Still disputed in the project: ${counts.disputed?.toLocaleString("en")}`
      : `${confirmed} of ${all} sentences confirmed`;
    const ready = types.every((type) => examples(type.id) >= examplesWanted);
    setText(this.part("advice"), ready ? advice : "");
  }

  #drawSaving({ pending, problem, refused, failed, conflicts }) {
    const [first] = conflicts;
    const which = conflicts.size > 1 ? `Sentence ${first} and ${conflicts.size - 1} more were` : `Sentence ${first} was`;
    this.part("conflict").hidden = !first;
    setText(this.part("conflict span"), first ? `${which} also changed elsewhere. Both versions are kept.` : "");
    let text = pending.length ? "Saving…" : "All saved";
    if (refused) text = `${refused} not saved: the text was removed from the project.`;
    if (failed.length) text = `Sentence ${failed[0].sentence} could not be saved. It is kept in this browser; reload to try again.`;
    if (problem) text = problem;
    if (problem && pending.length) text += ` ${pending.length} changes are kept here until it is back.`;
    this.part("saving").textContent = text;
    this.part("saving").classList.toggle("trouble", Boolean(problem || refused || failed.length));
  }
}

function about(card, { author, types }) {
  const notes = [element("bdi", "title", card.document.title)];
  const note = (text, style = "") => notes.push(element("span", style, text));
  if (STATUS_NAMES[card.status]) note(STATUS_NAMES[card.status], card.status);
  const unchecked = types.filter(({ id }) => card.unchecked.includes(id));
  if (unchecked.length) note(`Not yet checked for ${unchecked.map(({ name }) => name).join(", ")}`);
  if (card.taken) note("Somebody else has this sentence");
  if (card.reserved) note("Check sentence: no model suggests here, or learns from it");
  if (card.author && card.author !== author && card.status !== "disputed") note(`Labels: ${card.author}`);
  if (card.confidence && card.status !== "confirmed") note(`Model is ${percent(card.confidence)} sure`);
  return notes;
}

/** Writing the same text again would make a screen reader say it again. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
