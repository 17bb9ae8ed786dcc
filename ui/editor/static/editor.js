// The span editor: turns keys and the pointer into a session's actions.

import { Controller } from "./controller.js";
import { actionFor } from "./keys.js";
import { outboxOf } from "./outbox.js";
import { Panels } from "./panels.js";
import { Pointer } from "./pointer.js";
import { View } from "./view.js";

const NEWS_MS = 300;
const TEAM_NEWS_MS = 2000; // there, everybody's decisions are news
// A tab that was left open must not go on being dealt sentences.
const IDLE_MS = 10 * 60 * 1000;
// An accept that comes sooner after the screen changed was meant for what it showed before.
const REACTION_MS = 400;
const editors = new WeakMap();

/** Streamlit calls this again on every change of `data`, with the same element. */
export function mount(parent, data, trigger) {
  const root = parent.querySelector(".editor");
  if (!editors.has(root)) editors.set(root, new Editor(root, outboxOf(data)));
  editors.get(root).configure(data, trigger);
}

class Editor {
  #byKeyboard = false;
  #news = {};
  #synced = {}; // the news and the card that the nearby cards were last fetched for
  #hadDialog = false;
  #activeAt = Date.now();

  constructor(root, outbox) {
    Object.assign(this, { root, outbox, view: new View(root) });
    this.panels = new Panels(this, { onChange: () => this.#draw(), onClose: () => this.#focus() });
    const [stop, pointer] = [new AbortController(), new Pointer(root)];
    const on = (target, name, handler, capture = false) => {
      const listener = (event) =>
        root.isConnected && !this.controller.busy && handler(event) !== false && this.#draw();
      target.addEventListener(name, listener, { signal: stop.signal, capture });
    };
    on(outbox, "change", () => {});
    on(window, "keydown", (event) => this.#onKey(event), true);
    on(window, "pointerdown", () => (this.#byKeyboard = false), true);
    on(root, "click", (event) => this.#onClick(event));
    on(root, "pointerdown", (event) => pointer.press(event, this.session));
    on(window, "pointermove", (event) => pointer.move(event, this.session));
    on(window, "pointerup", () => pointer.release(this.session));
    on(window, "pointercancel", () => pointer.cancel());
    this.#poll().then(() => {
      stop.abort();
      editors.delete(root);
    });
  }

  get session() {
    return this.controller.session;
  }

  configure(options, trigger) {
    const before = this.options;
    Object.assign(this, { options, trigger });
    if (JSON.stringify(options.queue) !== JSON.stringify(before?.queue)) {
      this.controller = new Controller(this.outbox, options.queue, {
        onChange: () => this.#draw(),
        onProblem: (text) => this.view.warn(text),
        onFind: (term) => this.trigger("find", term),
        onHistory: (id) => this.trigger("history", id),
      });
      if (options.openAt) this.controller.openDocument(options.openAt);
      // After a click on a filter, Enter would press it again. A keyboard user stays where she is.
      if (!before || !this.#byKeyboard) this.#focus();
    }
    this.outbox.post("counts").catch(() => {});
    this.#draw();
  }

  /** For as long as the editor is on the page. Asking also keeps the live worker awake. */
  async #poll() {
    do {
      await new Promise((resolve) => setTimeout(resolve, this.options?.onTeamServer ? TEAM_NEWS_MS : NEWS_MS));
      if (document.hidden || !this.root.isConnected) continue;
      this.#watchDialog();
      const before = this.#news;
      const { stamp, changes } = (this.#news = await this.outbox.ask("news").catch(() => before));
      if (JSON.stringify(this.#news) !== JSON.stringify(before)) this.#draw();
      const { card, queue } = this.session;
      const isNews = stamp !== this.#synced.stamp || changes !== this.#synced.changes;
      // A sentence that somebody else left open returns without any news.
      const isWaiting = this.options.onTeamServer && !card;
      const isIdle = this.options.onTeamServer && Date.now() > this.#activeAt + IDLE_MS;
      if ((isNews || isWaiting || this.outbox.problem) && !isIdle) queue.refresh();
      if (this.session.document && this.view.nearsEnd) this.controller.laterPart();
      if (changes !== before.changes) this.outbox.post("counts").catch(() => {});
      if ((isNews || card !== this.#synced.card) && (await this.controller.sync())) {
        this.#synced = { stamp, changes, card };
      }
    } while (this.root.isConnected);
  }

  #watchDialog() {
    const dialog = document.querySelector("[role=dialog]");
    // Streamlit's asks about the internet. The editor works on without a server, and says so.
    if (dialog?.textContent.startsWith("Connection error")) dialog.querySelector("[aria-label=Close]")?.click();
    if (this.#hadDialog && !dialog && this.panels.prompt.hidden) this.#focus();
    this.#hadDialog = Boolean(dialog);
  }

  #draw() {
    this.panels.follow(this.session.card);
    this.session.typeIds = this.options.types.map(({ id }) => id);
    this.session.nested = this.options.nested;
    this.view.draw(this.session, this.options, this.#news, this.panels.showsGuidelines);
  }

  #focus() {
    this.view.part("sheet").focus({ preventScroll: true });
  }

  #onKey(event) {
    this.#byKeyboard = true;
    const target = event.composedPath()[0];
    const endsSearch = event.key === "Enter" && !event.isComposing && target.closest?.(".st-key-search");
    if (endsSearch) setTimeout(() => this.#focus());
    if (this.panels.prompt.contains(target)) return false;
    const control = target.closest?.("input, textarea, button, a, summary, [role=slider]");
    if (control && (!this.root.contains(target) || event.key === "Enter")) return false;
    if (document.querySelector("[role=dialog]")) return false;
    const action = actionFor(event, this.options.types, this.view.part("sentence")?.matches(":dir(rtl)") ?? false);
    if (!action) return false;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has hotkeys of its own
    // A key held down may move about, but may not decide sentences that nobody has read.
    if (!event.repeat || event.key.startsWith("Arrow")) this.#do(...action);
  }

  #onClick(event) {
    const button = event.target.closest("button");
    if (!button || button.matches(".choice")) return false;
    this.#focus();
    // The second half of a double click would decide a sentence that nobody has read.
    if (event.detail > 1 && button.matches(".accept, .all, .skip, .tool")) return false;
    if (button.matches(".remove")) {
      this.session.selectSpan(this.session.card.spans[button.closest("mark").dataset.index]);
      this.#do("remove");
      this.session.deselect();
    } else if (button.matches(".type")) this.#do("label", Number(button.dataset.type));
    else this.#do(button.dataset.action, ...JSON.parse(button.dataset.parameters ?? "[]"));
  }

  #do(name, ...parameters) {
    const { session, controller, panels, view } = this;
    this.#activeAt = Date.now();
    if (!session.card && !["undo", "back", "forward", "compare", "toggleGuidelines", "unpin"].includes(name)) return;
    const objection = this.#objection(name);
    if (objection) view.warn(objection);
    else [session, controller, panels].find((part) => name in part)[name](...parameters);
  }

  /** Why not to act yet. A question is asked once; the same action again is the answer. */
  #objection(name) {
    const { session, view } = this;
    const once = (question) => question !== view.warning && question;
    if ((name === "label" || name === "remove") && !session.range) return "Select some words first.";
    if (name === "label" && session.nested && session.depth >= this.options.maxDepth) {
      return `At most ${this.options.maxDepth} labels can cover one word.`;
    }
    if (name === "find" && !this.options.mayReview) return "Only a reviewer can label many places at once.";
    if (name === "accept" && performance.now() - this.controller.changedAt < REACTION_MS) {
      return "This sentence has just changed. Look again, then accept.";
    }
    if (name === "accept" && session.undecided) {
      return once("No version is picked. Pick one, or accept again to drop every disputed label.");
    }
    if (name === "accept" && session.untyped) {
      return once("The selected words have no type yet. Pick one, or accept again without them.");
    }
    if (name === "acceptAll" && !view.showsAll) {
      return once(`Not all ${session.open.length} fit on the screen. If you have read them, press Accept all again.`);
    }
  }
}
