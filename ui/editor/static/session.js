// What the person can do to a sentence. No DOM here.
//
// Spans and the selection count words, end exclusive. A span with a score is a suggestion; once
// touched or accepted, it is the person's own. Every change is saved at once, but picking
// someone's version is only a look, until it is edited or accepted.

import { areSame, isAt, offsets, outerFirst, wasSuggested } from "./spans.js";

export class Session {
  selection = null; // { anchor, head }: word numbers, both inclusive; with a `type`, it means that span
  typeIds = [];
  nested = false; // whether spans may overlap
  document = null; // while a whole one is shown in place of the queue
  #history = []; // each step has the cards that it changed, and a function that undoes it
  #beforePick = null; // { card, spans }, as saved

  constructor(queue, outbox) {
    Object.assign(this, { queue, outbox });
  }

  get list() {
    return this.document ?? this.queue;
  }

  get card() {
    return this.list.card;
  }

  get range() {
    if (!this.selection) return null;
    const { anchor, head } = this.selection;
    return { start: Math.min(anchor, head), end: Math.max(anchor, head) + 1 };
  }

  /** The span that the selection covers exactly, if any. */
  get selectedSpan() {
    const range = this.range;
    const fitting = range && this.card.spans.filter((span) => isAt(span, range));
    return fitting && (fitting.find(({ type }) => type === this.selection.type) ?? fitting[0]);
  }

  /** Whether words were picked out on purpose, rather than just stepped onto, but not labelled. */
  get untyped() {
    return Boolean(this.selection && !this.selection.resting && !this.selectedSpan);
  }

  /** The most other spans that cover any one selected word. */
  get depth() {
    const { card, range, selectedSpan } = this;
    const over = (word) => card.spans.filter((s) => s !== selectedSpan && s.start <= word && word < s.end).length;
    return Math.max(...card.words.slice(range.start, range.end).map((_, n) => over(range.start + n)));
  }

  /** Whether a dispute shows only what everybody agreed on, which is nobody's version. */
  get undecided() {
    const { status, versions = [], spans } = this.card;
    const isShared = (span) => versions.every((version) => version.spans.some((own) => areSame([own], [span])));
    const isNobodys = versions.length > 0 && !versions.some((version) => areSame(version.spans, spans));
    return status !== "confirmed" && isNobodys && spans.every(isShared);
  }

  get canUndo() {
    return this.#history.length > 0 || Boolean(this.#beforePick);
  }

  select(anchor, head) {
    this.selection = { anchor, head };
  }

  deselect() {
    this.selection = null;
  }

  /** Select a word, or the span that it is in. With nested labels, again selects the next one out. */
  selectAt(word) {
    const around = this.card.spans.filter((span) => span.start <= word && word < span.end).reverse();
    const next = this.nested ? around.indexOf(this.selectedSpan) + 1 : 0;
    this.selectSpan(around[next] ?? { start: word, end: word + 1 });
  }

  selectSpan({ start, end, type }) {
    this.selection = { anchor: start, head: end - 1, type };
  }

  step(direction) {
    const { start, end } = this.range ?? { start: this.card.words.length, end: 0 };
    if (this.nested && this.selection) this.#stepAmongNested(direction);
    else this.selectAt(this.#within(direction > 0 ? end : start - 1));
    this.selection.resting = true;
  }

  /** Move one edge of the selected span, or of a plain selection, by a word. */
  nudge(edge, direction) {
    if (!this.selection) return this.step(direction);
    const { start, end } = this.range;
    const word = this.#within((edge === "start" ? start : end - 1) + direction);
    // With nested labels, a selection may grow past one that it happens to cover on the way.
    const span = (!this.nested || this.selection.type) && this.selectedSpan;
    if (span) this.moveEdge(span, edge, word);
    else if (edge === "start") this.select(Math.min(word, end - 1), end - 1);
    else this.select(this.selection.anchor, this.#within(this.selection.head + direction));
  }

  /** An edge stops at the span's other edge, and unless labels are nested, at the person's own. */
  moveEdge(span, edge, word) {
    const own = this.card.spans.filter((other) => other !== span && other.score == null && !this.nested);
    const floor = own.findLast((other) => other.end <= span.start)?.end ?? 0;
    const ceiling = own.find((other) => other.start >= span.end)?.start ?? this.card.words.length;
    const start = edge === "start" ? clamp(word, floor, span.end - 1) : span.start;
    const end = edge === "end" ? clamp(word + 1, span.start + 1, ceiling) : span.end;
    this.selectSpan({ start, end, type: span.type });
    if (start !== span.start || end !== span.end) this.label(span.type, span);
  }

  /** Label the selection: in place of whatever it overlaps, or with nested labels, of `old` alone. */
  label(type, old = this.selectedSpan) {
    const { range, card } = this;
    const isTwin = (span) => isAt(span, range) && (span.type === type || span.score != null);
    const others = this.nested ? card.spans.filter((span) => span !== old && !isTwin(span)) : this.#outsideSelection();
    const made = { ...range, type, ...(old && wasSuggested(old) && { suggested: true }) };
    this.#edit([...others, made].sort(outerFirst));
    this.selection.type = type;
  }

  remove() {
    const { selectedSpan: chosen, range, card } = this;
    const stays = (span) => (chosen ? span !== chosen : span.start < range.start || span.end > range.end);
    const spans = this.nested ? card.spans.filter(stays) : this.#outsideSelection();
    if (spans.length < card.spans.length) this.#edit(spans);
    this.selection.resting = true;
  }

  /** To the next person's version of a disputed sentence, or else to the next suggestion. */
  next(direction = 1) {
    const { versions = [], spans } = this.card;
    if (!versions.length) return this.#nextSuggestion(direction);
    const now = versions.findIndex((version) => areSame(version.spans, spans));
    const first = direction > 0 ? 0 : versions.length - 1;
    this.pick(now < 0 ? first : (now + direction + versions.length) % versions.length);
  }

  previous() {
    this.next(-1);
  }

  pick(number) {
    const { card } = this;
    this.selection = null;
    this.#beforePick ??= { card, spans: card.spans };
    card.spans = card.versions[number].spans;
  }

  unpick() {
    if (this.#beforePick) this.#beforePick.card.spans = this.#beforePick.spans;
    this.#beforePick = null;
  }

  clearSuggestions() {
    const own = this.card.spans.filter((span) => span.score == null);
    if (own.length < this.card.spans.length) this.#edit(own);
    this.selection = null;
  }

  accept() {
    this.#remember([this.card]);
    this.#confirm(this.card);
    this.forward();
  }

  /** What "Accept all" would confirm. A check sentence has no suggestions to agree with. */
  get open() {
    return this.list.visible.filter(
      ({ status, reserved, taken }) => !reserved && !taken && (status === "unseen" || status === "draft"),
    );
  }

  acceptAll() {
    const cards = this.open;
    if (cards.length) this.#remember(cards);
    for (const card of cards) this.#confirm(card);
  }

  skip() {
    this.#leave();
    // Passing over a confirmed sentence must not take it out of the training data.
    if (this.card.status !== "confirmed") this.#change({ status: "skipped" });
    this.forward();
  }

  forward() {
    this.#leave();
    this.list.forward();
  }

  back() {
    this.#leave();
    this.list.back();
  }

  goTo(card) {
    this.#leave();
    if (this.document && !this.document.shown.includes(card)) this.closeDocument();
    this.list.goTo(card);
  }

  closeDocument() {
    this.#leave();
    this.document = null;
    this.queue.restart();
  }

  /** Add a step to the history of Undo. */
  record(cards, undo) {
    this.#history.push({ cards, undo });
  }

  undo() {
    if (this.#beforePick) return this.#leave();
    if (!this.canUndo) return;
    const { cards, undo } = this.#history.pop();
    this.goTo(cards[0]);
    undo();
  }

  /** Take in the server's present state of a card. Returns whether that changed the screen. */
  update(card, fresh) {
    const { spans, confidence, status, follows, before, after, unchecked, flags, taken } = fresh;
    const onScreen = this.list.visible.includes(card);
    Object.assign(card, { before, after, unchecked, flags, taken });
    if (follows !== card.follows) {
      this.#forget(card);
      Object.assign(card, fresh);
      return onScreen;
    }
    if (card === this.#beforePick?.card) return false;
    // Suggestions never change under her eyes, but the first ones may come.
    // In a document, they also come to the sentences that she has yet to reach.
    const isAhead = this.document?.isAhead(card);
    const isBare = card === this.card && card.confidence == null && !card.spans.length && !this.selection;
    if (status === "confirmed" || card.status === "confirmed" || (onScreen && !isBare && !isAhead)) return false;
    const differs = !areSame(spans, card.spans);
    Object.assign(card, { confidence }, (differs || !onScreen) && { spans });
    return onScreen && differs;
  }

  /** Put the sentences that a join or a split made in the place of those with the ids in `gone`. */
  replace(gone, made) {
    this.#leave();
    this.queue.replace(gone, made);
    this.document?.replace(gone, made);
  }

  /** For a card that was joined, split or removed elsewhere. */
  drop(card) {
    this.#forget(card);
    this.replace([card.id], []);
    if (this.document && !this.document.card) this.closeDocument();
  }

  /** Drop what is only on screen: the selection, and a picked version. */
  #leave() {
    this.unpick();
    this.selection = null;
  }

  /** Undoing its steps would also take back what someone else did. */
  #forget(card) {
    if (card === this.card) this.#leave();
    this.#history = this.#history.filter((step) => !step.cards.includes(card));
  }

  #confirm(card) {
    const spans = card.spans.map(({ score, ...span }) => ({ ...span, ...(score != null && { suggested: true }) }));
    const alone = this.queue.filters.unchecked_for;
    const unchecked = alone ? card.unchecked.filter((id) => id !== alone) : [];
    const origin = card.confidence == null ? "drawn" : "accepted";
    this.#save(card, { spans, unchecked, status: "confirmed" }, origin);
  }

  #edit(spans) {
    const { card } = this;
    const dropped = card.spans.filter((span) => span.score != null && !spans.includes(span));
    const rejections = [...card.rejections, ...dropped.map((span) => [...offsets(card, span), span.type])];
    this.#change({ spans, rejections });
  }

  #change(changes) {
    this.#remember([this.card]);
    this.#save(this.card, changes, "drawn");
  }

  #remember(cards) {
    const states = cards.map(({ spans, status, rejections, unchecked }) => ({ spans, status, rejections, unchecked }));
    const picked = states[cards.indexOf(this.#beforePick?.card)];
    if (picked) [picked.spans, this.#beforePick] = [this.#beforePick.spans, null];
    this.record(cards, () => cards.forEach((card, n) => this.#save(card, states[n], "drawn")));
  }

  #save(card, changes, origin) {
    Object.assign(card, changes, { author: null });
    if (card.status === "unseen") card.status = "draft";
    const { id: sentence, rejections, follows } = card;
    const status = card.status === "disputed" ? "draft" : card.status;
    const own = card.spans.filter((span) => span.score == null);
    const labels = own.map((span) => [...offsets(card, span), span.type]);
    const suggested = own.filter(wasSuggested).map((span) => offsets(card, span));
    const checked = this.typeIds.filter((id) => !card.unchecked.includes(id));
    const settles = Boolean(this.queue.filters.settled);
    const decision = { sentence, labels, suggested, rejections, status, origin, follows, checked, settles };
    card.follows = this.outbox.decide(decision);
  }

  /** Each word is a stop, and so is each span, before the words in it. */
  #stepAmongNested(direction) {
    const { card, range, selectedSpan } = this;
    const words = card.words.map((_, n) => ({ start: n, end: n + 1 }));
    const stops = [...card.spans, ...words.filter((word) => !card.spans.some((span) => isAt(span, word)))];
    stops.sort(outerFirst);
    const now = stops.indexOf(selectedSpan ?? stops.findLast(({ start }) => start < range.end));
    this.selectSpan(stops[clamp(now + direction, 0, stops.length - 1)]);
  }

  #nextSuggestion(direction) {
    const inOrder = (items) => (direction > 0 ? items : items.toReversed());
    const cards = inOrder(this.list.visible);
    for (const card of cards.slice(cards.indexOf(this.card))) {
      const from = card === this.card && this.range;
      const isBeyond = (span) => span.score != null && (!from || direction * outerFirst(span, from) > 0);
      const span = inOrder(card.spans).find(isBeyond);
      if (!span) continue;
      this.goTo(card);
      this.selectSpan(span);
      return;
    }
  }

  #outsideSelection() {
    const { start, end } = this.range;
    return this.card.spans.filter((span) => span.end <= start || span.start >= end);
  }

  #within(word) {
    return clamp(word, 0, this.card.words.length - 1);
  }
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}
