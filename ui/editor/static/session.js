// What the person can do to a sentence. No DOM here.
//
// Spans and the selection count words, end exclusive. A span with a score is a suggestion; once
// touched or accepted, it is the person's own. Every change is saved at once.

export class Session {
  selection = null; // { anchor, head }: word numbers, both inclusive
  typeIds = [];
  document = null; // while a whole one is shown in place of the queue
  #history = []; // each step has the cards that it changed, and a function that undoes it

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
    return range && this.card.spans.find((s) => s.start === range.start && s.end === range.end);
  }

  /** Whether words were picked out on purpose, rather than just stepped onto, but not labelled. */
  get untyped() {
    return Boolean(this.selection && !this.selection.resting && !this.selectedSpan);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  select(anchor, head) {
    this.selection = { anchor, head };
  }

  deselect() {
    this.selection = null;
  }

  /** Select a word, or the whole span that it is in. */
  selectAt(word) {
    const span = this.card.spans.find((s) => s.start <= word && word < s.end);
    this.select(span?.start ?? word, span ? span.end - 1 : word);
  }

  step(direction) {
    const { start, end } = this.range ?? { start: this.card.words.length, end: 0 };
    this.selectAt(this.#within(direction > 0 ? end : start - 1));
    this.selection.resting = true;
  }

  /** Move one edge of the selected span, or of a plain selection, by a word. */
  nudge(edge, direction) {
    if (!this.selection) return this.step(direction);
    const { start, end } = this.range;
    const word = this.#within((edge === "start" ? start : end - 1) + direction);
    if (this.selectedSpan) this.moveEdge(this.selectedSpan, edge, word);
    else if (edge === "start") this.select(Math.min(word, end - 1), end - 1);
    else this.select(this.selection.anchor, this.#within(this.selection.head + direction));
  }

  /** An edge stops at the span's other edge, and at the person's own labels. */
  moveEdge(span, edge, word) {
    const own = this.card.spans.filter((other) => other !== span && other.score == null);
    const floor = own.findLast((other) => other.end <= span.start)?.end ?? 0;
    const ceiling = own.find((other) => other.start >= span.end)?.start ?? this.card.words.length;
    const start = edge === "start" ? clamp(word, floor, span.end - 1) : span.start;
    const end = edge === "end" ? clamp(word + 1, span.start + 1, ceiling) : span.end;
    this.select(start, end - 1);
    if (start !== span.start || end !== span.end) this.label(span.type);
  }

  /** Label the selection, in place of whatever it overlaps. */
  label(type) {
    const spans = [...this.#outsideSelection(), { ...this.range, type }];
    this.#edit(spans.sort((a, b) => a.start - b.start));
  }

  remove() {
    const spans = this.#outsideSelection();
    if (spans.length < this.card.spans.length) this.#edit(spans);
    this.selection.resting = true;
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
      ({ status, reserved }) => !reserved && (status === "unseen" || status === "draft"),
    );
  }

  acceptAll() {
    const cards = this.open;
    if (cards.length) this.#remember(cards);
    for (const card of cards) this.#confirm(card);
  }

  skip() {
    // Passing over a confirmed sentence must not take it out of the training data.
    if (this.card.status !== "confirmed") this.#change({ status: "skipped" });
    this.forward();
  }

  forward() {
    this.selection = null;
    this.list.forward();
  }

  back() {
    this.selection = null;
    this.list.back();
  }

  goTo(card) {
    this.selection = null;
    if (this.document && !this.document.shown.includes(card)) this.closeDocument();
    this.list.goTo(card);
  }

  closeDocument() {
    this.selection = this.document = null;
    this.queue.restart();
  }

  /** Add a step to the history of Undo. */
  record(cards, undo) {
    this.#history.push({ cards, undo });
  }

  undo() {
    if (!this.canUndo) return;
    const { cards, undo } = this.#history.pop();
    this.goTo(cards[0]);
    undo();
  }

  /** Take in the server's present state of a card. Returns whether that changed the screen. */
  update(card, fresh) {
    const { spans, confidence, status, follows, before, after, unchecked } = fresh;
    const onScreen = this.list.visible.includes(card);
    Object.assign(card, { before, after, unchecked });
    if (follows !== card.follows) {
      this.#forget(card);
      Object.assign(card, fresh);
      return onScreen;
    }
    // Suggestions never change under her eyes, but the first ones may come.
    const isBare = card.confidence == null && !card.spans.length && !this.selection;
    if (status === "confirmed" || card.status === "confirmed" || (onScreen && !isBare)) return false;
    Object.assign(card, { confidence }, (spans.length || !onScreen) && { spans });
    return onScreen && spans.length > 0;
  }

  /** Put the sentences that a join or a split made in the place of those with the ids in `gone`. */
  replace(gone, made) {
    this.selection = null;
    this.queue.replace(gone, made);
    this.document?.replace(gone, made);
  }

  /** For a card that was joined, split or removed elsewhere. */
  drop(card) {
    this.#forget(card);
    this.replace([card.id], []);
    if (this.document && !this.document.card) this.closeDocument();
  }

  /** Undoing its steps would also take back what someone else did. */
  #forget(card) {
    if (card === this.card) this.selection = null;
    this.#history = this.#history.filter((step) => !step.cards.includes(card));
  }

  #confirm(card) {
    const spans = card.spans.map(({ start, end, type }) => ({ start, end, type }));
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
    this.record(cards, () => cards.forEach((card, n) => this.#save(card, states[n], "drawn")));
  }

  #save(card, changes, origin) {
    Object.assign(card, changes, { author: null });
    if (card.status === "unseen") card.status = "draft";
    const { id: sentence, status, rejections, follows } = card;
    const labels = card.spans
      .filter((span) => span.score == null)
      .map((span) => [...offsets(card, span), span.type]);
    const checked = this.typeIds.filter((id) => !card.unchecked.includes(id));
    card.follows = this.outbox.decide({ sentence, labels, rejections, status, origin, follows, checked });
  }

  #outsideSelection() {
    const { start, end } = this.range;
    return this.card.spans.filter((span) => span.end <= start || span.start >= end);
  }

  #within(word) {
    return clamp(word, 0, this.card.words.length - 1);
  }
}

function offsets(card, { start, end }) {
  return [card.offsets[start][0], card.offsets[end - 1][1]];
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}
