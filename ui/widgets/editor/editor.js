// The span editor: turns keys and the pointer into a session's actions.

import { Desk } from "./desk.js";
import { lineTo } from "./line.js";
import { Pointer } from "./pointer.js";
import { View } from "./view.js";

const NEWS_MS = 300;
const editors = new WeakMap();

/** Streamlit calls this again on every change of `data`, with the same element. */
export function mount(parent, data, trigger) {
  const root = parent.querySelector(".editor");
  if (!editors.has(root)) editors.set(root, new Editor(root, lineTo(data)));
  editors.get(root).configure(data, trigger);
}

class Editor {
  #byKeyboard = false;
  #news = {};

  constructor(root, line) {
    Object.assign(this, { root, line, view: new View(root) });
    const [stop, pointer] = [new AbortController(), new Pointer(root)];
    const on = (target, name, handler, capture = false) => {
      const listener = (event) =>
        root.isConnected && !this.desk.busy && handler(event) !== false && this.#draw();
      target.addEventListener(name, listener, { signal: stop.signal, capture });
    };
    on(line, "change", () => {});
    on(window, "keydown", (event) => this.#onKey(event), true);
    on(window, "pointerdown", () => (this.#byKeyboard = false), true);
    on(root, "click", (event) => this.#onClick(event));
    on(root, "pointerdown", (event) => pointer.press(event, this.session));
    on(window, "pointermove", (event) => pointer.move(event, this.session));
    on(window, "pointerup", () => pointer.release(this.session));
    on(window, "pointercancel", () => pointer.cancel());
    on(window, "focus", () => this.session.deck.refresh()); // another tab may have been at work
    this.#listen().then(() => {
      stop.abort();
      editors.delete(root);
    });
  }

  get session() {
    return this.desk.session;
  }

  configure(options, trigger) {
    const before = this.options;
    Object.assign(this, { options, trigger });
    if (JSON.stringify(options.queue) !== JSON.stringify(before?.queue)) {
      this.desk = new Desk(this.line, options.queue, {
        onChange: () => this.#draw(),
        onProblem: (text) => this.view.warn(text),
        onFind: (term) => this.trigger("find", term),
        onHistory: (id) => this.trigger("history", id),
      });
      // After a click on a filter, Enter would press it again. A keyboard user stays where she is.
      if (!before || !this.#byKeyboard) this.#focus();
    } else if (options.outsideChanges !== before.outsideChanges) {
      this.desk.reload();
      this.#focus();
    }
    this.line.post("counts").catch(() => {});
    this.#draw();
  }

  /** For as long as the editor is on the page. Asking also keeps the live worker awake. */
  async #listen() {
    do {
      await new Promise((resolve) => setTimeout(resolve, NEWS_MS));
      if (document.hidden || !this.root.isConnected) continue;
      const before = this.#news;
      this.#news = await this.line.ask("news").catch(() => before);
      if (this.#news.stamp !== before.stamp || this.line.problem) this.session.deck.refresh();
      if (JSON.stringify(this.#news) !== JSON.stringify(before)) this.#draw();
    } while (this.root.isConnected);
  }

  #draw() {
    this.session.typeIds = this.options.types.map(({ id }) => id);
    this.view.draw(this.desk, this.options, this.#news);
  }

  #focus() {
    this.view.part("sheet").focus({ preventScroll: true });
  }

  #onKey(event) {
    this.#byKeyboard = true;
    const target = event.composedPath()[0];
    const inside = this.root.contains(target);
    const control = target.closest?.("input, textarea, button, a, summary, [role=slider]");
    if (control && (!inside || event.key === "Enter")) return false;
    if (document.querySelector("[role=dialog]")) return false;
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
    if (event.key === "/") return () => this.desk.find();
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
    if (event.detail > 1 && button.matches(".accept, .skip, [data-tool]")) return false;
    if (button.matches(".remove")) {
      this.session.selectAt(Number(button.closest("mark").dataset.start));
      this.#do("remove");
      this.session.selection = null;
    } else if (button.matches(".type")) this.#do("label", Number(button.dataset.type));
    else if (button.dataset.tool) this.desk[button.dataset.tool]();
    else this.#do(button.dataset.action);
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
