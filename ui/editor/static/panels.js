// What opens beside or under the sentence: the guidelines, a note for a flag, the vocabulary.

import { actionButton, element, textOf } from "./passage.js";
import { offsets } from "./spans.js";

export class Panels {
  showsGuidelines = false;
  #asked = 0; // so that a slow answer does not replace a newer one
  #subject = null; // the card that the open prompt is about, and what to do on leaving it

  /** `editor` gives the session, the outbox, the view and the options as they are at the time. */
  constructor(editor, { onChange, onClose }) {
    Object.assign(this, { editor, onChange, onClose });
    this.prompt = editor.view.part("prompt");
  }

  toggleGuidelines() {
    this.showsGuidelines = !this.showsGuidelines;
    if (this.showsGuidelines) this.#guidelines({});
  }

  pin(type, counter) {
    const { card, range } = this.editor.session;
    if (!range) return this.editor.view.warn("Select the example’s words first.");
    this.#guidelines({ sentence: card.id, span: [...offsets(card, range), type], counter });
  }

  unpin(id) {
    this.#guidelines({ unpin: id });
  }

  flag() {
    const { card, range } = this.editor.session;
    const subject = range ? `“${textOf(card, range)}”` : "this sentence";
    const fields = { sentence: card.id, place: range && offsets(card, range) };
    const save = async () => {
      this.#subject.onLeave = null;
      if (await this.#flags(card, { ...fields, note: input.value })) this.close();
    };
    const input = this.#open(`What is your doubt about ${subject}?`, save);
    this.#subject.onLeave = () => input.value.trim() && this.#flags(card, { ...fields, note: input.value });
    this.prompt.append(this.#button("Flag it", save));
  }

  settleFlag(id) {
    const { card } = this.editor.session;
    this.#flags(card, { sentence: card.id, settle: id });
  }

  link() {
    const { card, selectedSpan: span } = this.editor.session;
    if (!span) return this.editor.view.warn("Select a label first.");
    const fields = { sentence: card.id, span: [...offsets(card, span), span.type] };
    const found = element("div", "concepts");
    const choose = async (concept) => {
      if (!(await this.#ask("concept", { ...fields, choose: true, concept: concept?.id }))) return;
      this.editor.view.tell(`“${textOf(card, span)}” is ${concept ? titleOf(concept) : "no concept"} in this document.`);
      this.close();
    };
    const search = async () => {
      const asked = (this.#asked += 1);
      const answer = await this.#ask("concept", { ...fields, typed: input.value.slice(0, 200) });
      if (!answer || asked !== this.#asked) return;
      const current = !input.value.trim() && answer.current;
      const matches = answer.matches.filter(({ id }) => id !== current?.id);
      const remark = answer.chosen ? "chosen" : "suggested";
      found.replaceChildren(
        ...(current ? [this.#button(`${titleOf(current)} (${remark})`, () => choose(current))] : []),
        ...matches.map((concept) => this.#button(titleOf(concept), () => choose(concept))),
        this.#button("No concept", () => choose(null)),
      );
    };
    const input = this.#open(`Search the vocabulary for “${textOf(card, span)}”`, async () => {
      await search();
      if (found.children.length > 1) found.firstChild.click();
    });
    input.addEventListener("input", search);
    this.prompt.append(found);
    search();
  }

  /** A prompt closes when she moves on. A note that she typed is saved. */
  follow(card) {
    if (!this.#subject || this.#subject.id === card?.id) return;
    this.#subject.onLeave?.();
    this.close();
  }

  close() {
    this.#subject = null;
    this.prompt.hidden = true;
    this.prompt.replaceChildren();
    this.onClose();
    this.onChange();
  }

  /** Show a box to type in. Up and down move through it and the buttons that follow it. */
  #open(question, onEnter) {
    this.#subject?.onLeave?.();
    this.#subject = { id: this.editor.session.card.id };
    const input = element("input", "");
    this.prompt.replaceChildren(element("label", "", question, input));
    this.prompt.hidden = false;
    this.prompt.onkeydown = (event) => {
      event.stopPropagation(); // Streamlit has hotkeys of its own
      const stops = [input, ...this.prompt.querySelectorAll("button")];
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (move) stops[stops.indexOf(event.target) + move]?.focus();
      if (event.key === "Escape") this.close();
      if (event.key === "Enter" && event.target === input && !event.isComposing) onEnter();
      if (move) event.preventDefault();
    };
    input.focus();
    return input;
  }

  #button(text, onClick) {
    return Object.assign(element("button", "choice", text), { onclick: onClick });
  }

  async #flags(card, fields) {
    const answer = await this.#ask("flag", fields);
    if (answer) card.flags = answer.flags;
    this.onChange();
    return answer;
  }

  async #guidelines(fields) {
    const answer = await this.#ask("guidelines", fields);
    if (answer) drawGuidelines(this.editor.view.part("guidelines"), answer, this.editor.options);
  }

  /** Null where it failed, and then the editor says why. */
  #ask(route, fields) {
    return this.editor.outbox.ask(route, fields).catch((error) => {
      this.editor.view.warn(error.message);
      this.onChange();
      return null;
    });
  }
}

function titleOf({ code, name, term }) {
  return [code, name, term !== name && term].filter(Boolean).join(" · ");
}

function drawGuidelines(node, { text, sections }, { types, mayReview }) {
  const none = mayReview ? "None are written yet. You can write them under Types." : "None are written yet.";
  const general = text || (sections.some((section) => section.text) ? "" : none);
  node.replaceChildren(element("h3", "", "Guidelines"), element("p", "", general));
  for (const section of sections) {
    const type = types.find(({ id }) => id === section.type);
    if (!type) continue;
    const part = node.appendChild(element("section", "", element("h4", "", type.name)));
    part.style.setProperty("--colour", type.colour);
    part.append(element("p", "quiet", type.description), element("p", "", section.text));
    for (const pin of section.pins) {
      const words = element(pin.is_counter_example ? "s" : "b", "", pin.text);
      const line = element("p", "pin", pin.is_counter_example ? "✗ " : "✓ ", pin.before, words, pin.after, " ");
      if (mayReview) line.append(actionButton("tool", "unpin", [pin.id], "Unpin"));
      part.append(line);
    }
    if (!mayReview) continue;
    part.append(
      actionButton("tool", "pin", [type.id, false], "Pin as example"),
      actionButton("tool", "pin", [type.id, true], "Pin as counter-example"),
    );
  }
}
