// The span editor: turns keys and the pointer into a session's actions.

import { Deck } from "./deck.js";
import { lineTo } from "./line.js";
import { Session } from "./session.js";
import { View } from "./view.js";

const TICK_MS = 1000;
const TICKS_BETWEEN_REFRESHES = 5;
const editors = new WeakMap();

/** Streamlit calls this again on every change of `data`, with the same element. */
export function mount(parent, data) {
  const root = parent.querySelector(".editor");
  if (!editors.has(root)) editors.set(root, new Editor(root, lineTo(data)));
  editors.get(root).configure(data);
}

class Editor {
  #drag = null;
  #byKeyboard = false;

  constructor(root, line) {
    Object.assign(this, { root, line, view: new View(root) });
    const stop = new AbortController();
    const on = (target, name, handler, capture = false) => {
      const listener = (event) => root.isConnected && handler(event) !== false && this.#draw();
      target.addEventListener(name, listener, { signal: stop.signal, capture });
    };
    on(line, "change", () => {});
    on(window, "keydown", (event) => this.#onKey(event), true);
    on(window, "pointerdown", () => (this.#byKeyboard = false), true);
    on(root, "click", (event) => this.#onClick(event));
    on(root, "pointerdown", (event) => this.#onPress(event));
    on(window, "pointermove", (event) => this.#onMove(event));
    on(window, "pointerup", () => this.#onRelease());
    on(window, "focus", () => this.session.deck.refresh()); // another tab may have been at work
    on(window, "pointercancel", () => (this.#drag = null));

    let ticks = 0;
    const timer = setInterval(() => {
      const { deck } = this.session;
      const due = deck.queue.suggestions && ++ticks % TICKS_BETWEEN_REFRESHES === 0;
      if (!root.isConnected) {
        clearInterval(timer);
        stop.abort();
        editors.delete(root);
      } else if (!document.hidden && (due || !deck.card || line.problem)) deck.refresh();
    }, TICK_MS);
  }

  configure(options) {
    const sameQueue = JSON.stringify(options.queue) === JSON.stringify(this.options?.queue);
    const first = !this.options;
    this.options = options;
    if (!sameQueue) {
      const deck = new Deck(this.line, options.queue, () => this.#draw());
      this.session = new Session(deck, this.line);
      deck.refresh();
      // After a click on a filter, Enter would press it again. A keyboard user stays where she is.
      if (first || !this.#byKeyboard) this.#focus();
    }
    this.#draw();
  }

  #draw() {
    this.view.draw(this.session, this.options);
  }

  #focus() {
    this.view.part("sheet").focus({ preventScroll: true });
  }

  #onKey(event) {
    this.#byKeyboard = true;
    const target = event.composedPath()[0];
    const inside = this.root.contains(target);
    const control = target.closest?.("input, textarea, button, a, summary, [role=slider], [role=dialog]");
    if (control && (!inside || event.key === "Enter")) return false;
    const action = this.#actionFor(event);
    if (!action) return false;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has hotkeys of its own
    // A key held down may move about, but may not decide sentences that nobody has read.
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  }

  #actionFor(event) {
    const { session } = this;
    const command = event.ctrlKey || event.metaKey || event.altKey;
    // By position where the layout has no Latin letters, or needs Shift for digits.
    const named = /^[\w]+$/.test(event.key);
    const key = (named ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();

    if (key === "arrowleft" || key === "arrowright") {
      if (!session.card || (command && !event.shiftKey)) return null;
      const rightToLeft = this.view.part("sentence").matches(":dir(rtl)");
      const direction = (key === "arrowright") !== rightToLeft ? 1 : -1;
      if (!event.shiftKey) return () => session.step(direction);
      return () => session.nudge(command ? "start" : "end", direction);
    }
    if (command) return key === "z" && !event.shiftKey ? () => session.undo() : null;
    const type = this.options.types.find(({ hotkey }) => hotkey === key);
    if (type) return () => this.#do("label", type.id);
    if (key === "escape") return () => (session.selection = null);
    const name = KEYS[key];
    return name && (() => this.#do(name));
  }

  #do(name, argument) {
    const { session } = this;
    const needs = { label: "range", remove: "range", accept: "card", skip: "card" }[name];
    if (needs === "range" && !session.range) this.view.warn("Select some words first.");
    else if (name === "accept" && session.untyped && !this.view.warned) {
      this.view.warn("The selected words have no type yet. Pick one, or accept again without them.");
    } else if (!needs || session[needs]) session[name](argument);
  }

  #onClick(event) {
    const button = event.target.closest("button");
    if (!button) return false;
    this.#focus();
    // The second half of a double click would decide a sentence that nobody has read.
    if (event.detail > 1 && button.matches(".accept, .skip")) return false;
    if (button.matches(".remove")) {
      this.session.selectAt(Number(button.closest("mark").dataset.start));
      this.#do("remove");
      this.session.selection = null;
    } else if (button.matches(".type")) this.#do("label", Number(button.dataset.type));
    else this.#do(button.dataset.action);
  }

  #onPress(event) {
    const { session } = this;
    const { target } = event;
    if (event.button !== 0 || !target.closest(".sheet") || target.closest("button")) return false;
    const word = wordOf(target) ?? wordOf(target.closest("mark")?.firstChild);
    if (word == null) session.selection = null;
    else if (event.shiftKey && session.selection) session.select(session.selection.anchor, word);
    else {
      session.selectAt(word);
      const { edge } = target.dataset;
      this.#drag = { from: word, to: word, edge, span: session.selectedSpan, card: session.card };
    }
  }

  // Only the selection follows the pointer: redrawing the spans would shift the words under it.
  #onMove(event) {
    const drag = this.#drag;
    if (drag?.card !== this.session.card || !drag) return false;
    const word = wordOf(this.root.getRootNode().elementFromPoint(event.clientX, event.clientY));
    if (word == null || word === drag.to) return false;
    drag.to = word;
    const fixed = { start: drag.span?.end - 1, end: drag.span?.start }[drag.edge] ?? drag.from;
    this.session.select(fixed, word);
  }

  #onRelease() {
    const drag = this.#drag;
    this.#drag = null;
    if (!drag?.edge || drag.card !== this.session.card) return false;
    this.session.moveEdge(drag.span, drag.edge, drag.to);
  }
}

const KEYS = {
  enter: "accept",
  s: "skip",
  u: "undo",
  arrowup: "back",
  arrowdown: "forward",
  delete: "remove",
  backspace: "remove",
};

function wordOf(node) {
  const word = node?.closest(".word");
  return word ? Number(word.dataset.word) : null;
}
