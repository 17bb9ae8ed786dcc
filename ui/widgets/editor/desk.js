// What the editor does that needs the server's answer: joining, splitting and changing the view.

import { Deck, DocumentDeck } from "./deck.js";
import { textOf } from "./passage.js";
import { Session } from "./session.js";

export class Desk {
  busy = false; // the cards are about to be replaced, so an edit would be lost
  #queued;
  #document = null;

  constructor(line, queue, { onChange, onProblem, onFind, onHistory }) {
    Object.assign(this, { line, onChange, onProblem, onFind, onHistory });
    this.#queued = new Session(new Deck(line, queue, onChange), line);
    this.#queued.deck.refresh();
  }

  get session() {
    return this.#document ?? this.#queued;
  }

  get whole() {
    return this.#document != null;
  }

  joinPrevious() {
    this.#recut({ withNext: false });
  }

  joinNext() {
    this.#recut({ withNext: true });
  }

  split() {
    this.#recut({ word: this.session.range?.start ?? 0 });
  }

  find() {
    const { card, selectedSpan: span } = this.session;
    if (!span) return this.onProblem("Select a label first.");
    this.#onceSaved(() => this.onFind({ text: textOf(card, span), type: span.type }));
  }

  history() {
    const { id } = this.session.card;
    this.#onceSaved(() => this.onHistory(id));
  }

  /** Show both versions of a sentence that was also changed elsewhere. */
  compare() {
    const [id] = this.line.crossed;
    this.#onceSaved(async () => {
      this.line.crossed.delete(id);
      await this.#reload(this.session);
      this.onHistory(id);
    });
  }

  toggleDocument() {
    if (!this.whole) return this.#openDocument(this.session.card?.id);
    this.#onceSaved(async () => {
      await this.#reload(this.#queued);
      this.#document = null;
    });
  }

  earlierPart() {
    this.#openDocument(this.session.deck.shown[0].before.id);
  }

  laterPart() {
    this.#openDocument(this.session.deck.shown.at(-1).after.id);
  }

  reload() {
    this.#onceSaved(() => this.#reload(this.session));
  }

  #openDocument(id) {
    this.#onceSaved(async () => {
      this.#document = new Session(await DocumentDeck.around(id, this.#queued.deck), this.line);
    });
  }

  #recut(how) {
    const { deck, card } = this.session;
    this.#onceSaved(async () => {
      const request = { queue: deck.queue, sentence: card.id, ...how };
      const { gone, cards } = await this.line.ask("recut", request);
      deck.goTo(card);
      deck.replace(gone, cards);
      await this.#reload(this.session); // the neighbours' context has changed too
    });
  }

  async #reload(session) {
    await session.deck.reload();
    session.forget();
  }

  async #onceSaved(work) {
    if (this.line.problem) return this.onProblem(this.line.problem);
    await this.line.flush();
    this.busy = true;
    try {
      await work();
    } catch (error) {
      this.onProblem(error.message);
    }
    this.busy = false;
    this.onChange();
  }
}
