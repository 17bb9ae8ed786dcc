// What the editor does that needs the server's answer: joining, splitting, changing the view, and
// keeping up with changes that were made elsewhere.

import { textOf } from "./passage.js";
import { Cards, Queue, WholeDocument } from "./queue.js";
import { Session } from "./session.js";

export class Controller {
  busy = false; // the cards are about to be replaced, so an edit would be lost
  changedAt = -Infinity; // when the screen last changed without her doing anything
  #cards = new Cards();
  #syncing = false;
  #extending = false;

  constructor(outbox, filters, { onChange, onProblem, onFind, onHistory }) {
    Object.assign(this, { outbox, filters, onChange, onProblem, onFind, onHistory });
    this.session = new Session(new Queue(outbox, filters, this.#cards, onChange), outbox);
    this.session.queue.refresh();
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
    const [id] = this.outbox.conflicts;
    this.#onceSaved(() => {
      this.outbox.conflicts.delete(id);
      this.onHistory(id);
    });
  }

  toggleDocument() {
    if (this.session.document) this.session.closeDocument();
    else this.openDocument(this.session.card?.id);
  }

  openDocument(id) {
    this.#onceSaved(async () => {
      this.session.document = await WholeDocument.around(id, this.session.queue);
      this.session.selection = null;
    });
  }

  earlierPart() {
    this.#addPart(this.session.document.shown[0].before);
  }

  laterPart() {
    this.#addPart(this.session.document.shown.at(-1).after);
  }

  /** Go to the next place in the document with these words, labelled as this type. */
  visit(text, type) {
    const { session } = this;
    const { shown, position } = session.document;
    for (const card of [...shown.slice(position + 1), ...shown.slice(0, position + 1)]) {
      const span = card.spans.find((one) => one.type === type && textOf(card, one) === text);
      if (!span) continue;
      session.goTo(card);
      return session.selectSpan(span);
    }
  }

  /** Fetch the nearby cards again. Returns false if that has to be tried later. */
  async sync() {
    // While a decision of our own is on its way, the server's state is older than ours.
    if (this.outbox.pending.length || this.#syncing || this.busy) return false;
    const { session } = this;
    const unsaved = new Set(this.outbox.failed.map((decision) => decision.sentence));
    const asked = session.list.nearby.filter(({ id }) => !unsaved.has(id)).map((card) => [card, card.follows]);
    const ids = asked.map(([card]) => card.id);
    this.#syncing = true;
    const answer = await this.outbox.ask("cards", { queue: this.filters, ids }).catch(() => null);
    this.#syncing = false;
    if (!answer || this.busy) return false;
    const found = new Map(answer.cards.map((card) => [card.id, card]));
    for (const [card, follows] of asked) {
      if (card.follows !== follows || !session.list.shown.includes(card)) continue; // she was quicker
      const current = session.card;
      if (!found.has(card.id)) session.drop(card);
      else if (!session.update(card, found.get(card.id))) continue;
      if (card === current) this.changedAt = performance.now();
    }
    this.onChange();
    return true;
  }

  /** Nothing that is shown changes, so she can go on working meanwhile. */
  async #addPart(neighbour) {
    if (!neighbour?.sameDocument || this.#extending) return;
    this.#extending = true;
    await this.session.document.addPart(neighbour.id).catch((error) => this.onProblem(error.message));
    this.#extending = false;
    this.onChange();
  }

  async #recut(how, undone = null) {
    const { session } = this;
    const { id: sentence } = session.card;
    const done = await this.#onceSaved(async () => {
      const answer = await this.outbox.ask("recut", { queue: this.filters, sentence, ...how });
      const { gone, unconfirmed } = answer;
      const made = answer.cards.map((card) => this.#cards.adopt(card));
      session.replace(gone, made);
      const step = [made, () => this.#recut({ undo: { gone, made: made.map(({ id }) => id) } }, step)];
      if (!undone) session.record(...step);
      this.onChange();
      if (unconfirmed) this.onProblem("Only one half was confirmed. Accept the joined sentence, or undo.");
    });
    // The steps before it are about sentences that are still gone.
    if (undone && !done) session.record(...undone);
    this.onChange();
  }

  /** Returns whether the work was done. The server must first have all that the editor shows. */
  async #onceSaved(work) {
    const { outbox } = this;
    this.busy = true;
    this.session.unpick();
    try {
      await outbox.settled();
      await work();
      return true;
    } catch (error) {
      this.onChange();
      this.onProblem(error.message);
      return false;
    } finally {
      this.busy = false;
      this.onChange();
    }
  }
}
