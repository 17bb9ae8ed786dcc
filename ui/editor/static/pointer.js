// Selecting words, and dragging a label's edge, with a mouse, a pen or a finger.

export class Pointer {
  #drag = null;

  constructor(root) {
    this.root = root;
  }

  /** Each handler returns false if nothing has changed. */
  press(event, session) {
    const { target } = event;
    if (event.button !== 0 || !target.closest(".sheet")) return false;
    const card = session.list.visible.find(({ id }) => id === sentenceOf(target));
    if (card && card !== session.card) session.goTo(card);
    if (target.closest("button")) return;
    const mark = target.closest("mark");
    const word = wordOf(target) ?? wordOf(mark?.querySelector(".word"));
    // A handle or a caption names its span, where a word may be in several.
    const named = target.dataset.edge ? target : wordOf(target) == null && mark;
    if (word == null) session.selection = null;
    else if (event.shiftKey && session.selection) session.select(session.selection.anchor, word);
    else {
      if (named) session.selectSpan(session.card.spans[named.dataset.index]);
      else session.selectAt(word);
      this.#drag = { from: word, to: word, edge: target.dataset.edge, span: session.selectedSpan, card };
    }
  }

  // Only the selection follows the pointer: redrawing the spans would shift the words under it.
  move(event, session) {
    const drag = this.#drag;
    if (!drag || drag.card !== session.card) return false;
    const target = this.root.getRootNode().elementFromPoint(event.clientX, event.clientY);
    const word = wordOf(target);
    if (word == null || word === drag.to || sentenceOf(target) !== drag.card.id) return false;
    drag.to = word;
    const fixed = { start: drag.span?.end - 1, end: drag.span?.start }[drag.edge] ?? drag.from;
    session.select(fixed, word);
  }

  release(session) {
    const drag = this.#drag;
    this.cancel();
    if (!drag?.edge || drag.card !== session.card) return false;
    session.moveEdge(drag.span, drag.edge, drag.to);
  }

  cancel() {
    this.#drag = null;
  }
}

function wordOf(node) {
  const word = node?.closest(".word");
  return word ? Number(word.dataset.word) : null;
}

function sentenceOf(node) {
  return Number(node.closest(".passage")?.dataset.id);
}
