// The sentences of one queue, fetched ahead so that the next one shows without a round trip.

const LOW_WATER = 150;

export class Deck {
  shown = []; // in the order they were first shown; these never change under the person's hands
  ahead = [];
  position = 0; // in `shown`; one past its end while there is nothing to show
  loaded = false;
  #fetching = null;

  constructor(line, queue, onChange) {
    Object.assign(this, { line, queue, onChange });
  }

  get card() {
    return this.shown[this.position];
  }

  forward() {
    if (this.card) this.position += 1;
    this.#deal();
    if (this.ahead.length < LOW_WATER) this.refresh();
  }

  async back() {
    if (this.position === 0 && this.loaded) {
      const before = this.shown[0]?.id ?? Number.MAX_SAFE_INTEGER;
      const earlier = this.#unseen((await this.#fetch({ before })) ?? []);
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
  refresh() {
    this.#fetching ??= this.#refill().finally(() => (this.#fetching = null));
  }

  async #refill() {
    // Decisions from before a reload must be in, or their sentences would come up again.
    if (!this.loaded) await this.line.flush();
    const cards = await this.#fetch({ after: this.shown.at(-1)?.id });
    if (!cards) return;
    this.ahead = this.#unseen(cards);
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
    return this.line.cards({ queue: this.queue, held, ...place }).catch(() => null);
  }
}
