// The sentences of one queue, fetched ahead so that the next one shows without a round trip.

const LOW_WATER = 150;

export class Deck {
  shown = []; // in the order they were first shown; no model changes these
  ahead = [];
  position = 0; // in `shown`; one past its end while there is nothing to show
  loaded = false;
  #fetching = false;
  #wanted = false;

  constructor(line, queue, onChange) {
    Object.assign(this, { line, queue, onChange });
  }

  get card() {
    return this.shown[this.position];
  }

  get visible() {
    return this.card ? [this.card] : [];
  }

  forward() {
    if (this.card) this.position += 1;
    this.#deal();
    this.refresh();
  }

  async back() {
    if (this.position === 0 && this.loaded) {
      const before = this.shown[0]?.id ?? Number.MAX_SAFE_INTEGER;
      const earlier = this.#unseen((await this.#fetch({ before }))?.cards ?? []);
      this.shown.unshift(...earlier);
      this.position += earlier.length;
      this.ahead = this.#unseen(this.ahead);
    }
    this.position = Math.max(0, this.position - 1);
    this.onChange();
  }

  goTo(card) {
    this.position = this.shown.indexOf(card);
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

  /** Fetch the shown sentences again, after the person has changed them by other means. */
  async reload() {
    const ids = this.shown.map((card) => card.id);
    const { cards } = await this.line.ask("cards", { queue: this.queue, ids });
    const left = new Set(cards.map((card) => card.id));
    this.position = ids.slice(0, this.position).filter((id) => left.has(id)).length;
    [this.shown, this.ahead] = [cards, []];
    this.refresh();
  }

  /** Put sentences that were joined or split in the place of the current one. */
  replace(gone, cards) {
    const stays = (card) => !gone.includes(card.id);
    const earlier = this.shown.slice(0, this.position).filter(stays);
    this.shown = [...earlier, ...cards, ...this.shown.slice(this.position).filter(stays)];
    this.ahead = this.ahead.filter(stays);
    this.position = earlier.length;
  }

  async #refill() {
    // Decisions from before a reload must be in, or their sentences would come up again.
    if (!this.loaded) await this.line.flush();
    const few = this.ahead.length >= LOW_WATER;
    const answer = await this.#fetch({ after: this.shown.at(-1)?.id, few });
    if (!answer) return;
    const fresh = new Set(answer.cards.map((card) => card.id));
    // The older ones are only there for when the server is slow or gone.
    const spare = few && !answer.all ? this.ahead.filter((card) => !fresh.has(card.id)) : [];
    this.ahead = this.#unseen([...answer.cards, ...spare.slice(0, 2 * LOW_WATER)]);
    this.loaded = true;
    this.#deal();
    this.onChange();
  }

  #deal() {
    if (!this.card && this.ahead.length) this.shown.push(this.ahead.shift());
  }

  #unseen(cards) {
    const seen = new Set(this.shown.map((card) => card.id));
    return cards.filter((card) => !seen.has(card.id));
  }

  #fetch(place) {
    const held = this.shown.map((card) => card.id);
    // The line shows what went wrong, and the editor's timer asks again.
    return this.line.post("cards", { queue: this.queue, held, ...place }).catch(() => null);
  }
}

/** All the sentences of a document, or of one part of a long one, shown together. */
export class DocumentDeck extends Deck {
  static async around(id, { line, queue, onChange }) {
    const deck = new DocumentDeck(line, queue, onChange);
    const { cards } = await line.ask("cards", { queue, documentOf: id });
    if (!cards.length) throw new Error("That sentence has been joined, split or removed elsewhere.");
    const position = cards.findIndex((card) => card.id === id);
    return Object.assign(deck, { shown: cards, position, loaded: true });
  }

  get visible() {
    return this.shown;
  }

  forward() {
    this.position = Math.min(this.position + 1, this.shown.length - 1);
  }

  back() {
    this.position = Math.max(0, this.position - 1);
  }

  refresh() {}
}
