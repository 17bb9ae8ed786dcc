// The lists of sentences that the editor shows: a queue, one at a time, or a whole document.
//
// A card is one sentence with its spans, as `card_json` in schemas.py writes it.

const LOW_WATER = 150;
const NEARBY = 5;
const NEARBY_IN_DOCUMENT = 60;

/** One object for each sentence shown so far, so that both lists and Undo agree on it. */
export class Cards extends Map {
  adopt(fresh) {
    if (!this.has(fresh.id)) this.set(fresh.id, fresh);
    return Object.assign(this.get(fresh.id), fresh);
  }
}

class CardList {
  shown = []; // in the order they were first shown
  position = 0; // in `shown`; one past its end while there is nothing to show

  get card() {
    return this.shown[this.position];
  }

  goTo(card) {
    if (!this.shown.includes(card)) this.shown.splice(this.position, 0, card);
    this.position = this.shown.indexOf(card);
  }

  /** Put the sentences that a join or a split made, if any, in the place of those that went. */
  replace(gone, made) {
    const stays = (card) => !gone.includes(card.id);
    const current = this.card;
    const place = current && !stays(current) ? this.position : this.shown.findIndex((card) => !stays(card));
    if (place < 0) return;
    const earlier = this.shown.slice(0, place).filter(stays);
    this.shown = [...earlier, ...made, ...this.shown.slice(place).filter(stays)];
    if (!current) this.position = this.shown.length;
    else this.position = stays(current) ? this.shown.indexOf(current) : earlier.length;
  }
}

/** It is fetched ahead, so that the next sentence shows without a round trip. */
export class Queue extends CardList {
  ahead = [];
  loaded = false;
  #fetching = false;
  #wanted = false;
  #restarts = 0;

  constructor(outbox, filters, cards, onChange) {
    super();
    Object.assign(this, { outbox, filters, cards, onChange });
  }

  get visible() {
    return this.card ? [this.card] : [];
  }

  /** The cards that are on screen, or a few keys away from it. */
  get nearby() {
    return this.shown.slice(Math.max(0, this.position - NEARBY), this.position + NEARBY);
  }

  forward() {
    if (this.card) this.position += 1;
    this.#showNext();
    this.refresh();
  }

  async back() {
    if (this.position === 0 && this.loaded) {
      const before = this.shown[0]?.id ?? Number.MAX_SAFE_INTEGER;
      const earlier = this.#unseen((await this.#fetch({ before }))?.cards ?? []);
      this.shown.unshift(...earlier.map((card) => this.cards.adopt(card)));
      this.position += earlier.length;
      this.ahead = this.#unseen(this.ahead);
    }
    this.position = Math.max(0, this.position - 1);
    this.onChange();
  }

  replace(gone, made) {
    super.replace(gone, made);
    this.ahead = this.ahead.filter((card) => !gone.includes(card.id));
    this.#showNext();
  }

  /** Replace the sentences not yet shown, which may have newer suggestions by now. */
  async refresh() {
    this.#wanted = true;
    if (this.#fetching) return;
    this.#fetching = true;
    while (this.#wanted) {
      this.#wanted = false;
      await this.#refill();
    }
    this.#fetching = false;
  }

  /** Drop what was fetched ahead, for when some of it may have been decided. */
  restart() {
    [this.ahead, this.loaded] = [[], false];
    this.#restarts += 1;
    this.refresh();
  }

  async #refill() {
    const restarts = this.#restarts;
    // Earlier decisions must be in, or their sentences would come up again.
    if (!this.loaded) await this.outbox.flush();
    const few = this.ahead.length >= LOW_WATER;
    const answer = await this.#fetch({ after: this.shown.at(-1)?.id, few });
    if (!answer || restarts !== this.#restarts) return;
    const fresh = new Set(answer.cards.map((card) => card.id));
    // The older ones are only there for when the server is slow or gone.
    const spare = few && !answer.all ? this.ahead.filter((card) => !fresh.has(card.id)) : [];
    this.ahead = this.#unseen([...answer.cards, ...spare.slice(0, 2 * LOW_WATER)]);
    this.loaded = true;
    this.#showNext();
    this.onChange();
  }

  #showNext() {
    if (!this.card && this.ahead.length) this.shown.push(this.cards.adopt(this.ahead.shift()));
  }

  #unseen(cards) {
    const seen = new Set(this.shown.map((card) => card.id));
    return cards.filter((card) => !seen.has(card.id));
  }

  #fetch(place) {
    const held = this.shown.map((card) => card.id);
    // The outbox shows what went wrong, and the editor's timer asks again.
    return this.outbox.post("cards", { queue: this.filters, held, ...place }).catch(() => null);
  }
}

/** A document's sentences, shown together. A long one is fetched part by part as it is read. */
export class WholeDocument extends CardList {
  constructor({ outbox, filters, cards }) {
    super();
    Object.assign(this, { outbox, filters, cards });
  }

  static async around(id, queue) {
    const whole = new WholeDocument(queue);
    await whole.addPart(id);
    whole.goTo(queue.cards.get(id));
    return whole;
  }

  /** Add the part that holds the sentence with this id. */
  async addPart(id) {
    const answer = await this.outbox.ask("cards", { queue: this.filters, documentOf: id });
    if (!answer.cards.length) throw new Error("That sentence has been joined, split or removed elsewhere.");
    const [current, known] = [this.card, new Set(this.shown.map((card) => card.id))];
    const part = answer.cards.map((card, n) => ({ ...card, gap: answer.gaps[n] }));
    const added = part.filter((card) => !known.has(card.id)).map((card) => this.cards.adopt(card));
    this.shown = [...this.shown, ...added].sort((a, b) => a.offsets[0][0] - b.offsets[0][0]);
    if (current) this.goTo(current);
  }

  get visible() {
    return this.shown;
  }

  get nearby() {
    return this.shown.slice(Math.max(0, this.position - NEARBY_IN_DOCUMENT), this.position + NEARBY_IN_DOCUMENT);
  }

  isAhead(card) {
    return card.offsets[0][0] > this.card.offsets[0][0];
  }

  replace(gone, made) {
    const first = this.shown.find((card) => gone.includes(card.id));
    if (made.length) made[0].gap = first?.gap;
    super.replace(gone, made);
  }

  forward() {
    this.position = Math.min(this.position + 1, this.shown.length - 1);
  }

  back() {
    this.position = Math.max(0, this.position - 1);
  }
}
