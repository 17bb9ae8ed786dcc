// The editor's state, without a browser or a server.

import assert from "node:assert/strict";
import { test } from "node:test";

import { actionFor } from "../../ui/editor/static/keys.js";
import { Cards, Queue } from "../../ui/editor/static/queue.js";
import { Session } from "../../ui/editor/static/session.js";

const DRUG = 1;
const suggestion = (start, end) => ({ start, end, type: DRUG, score: 0.9 });

/** Its words are a, b, c and so on, with a space between them. */
function card(id, spans = [], others = {}) {
  const words = [..."abcde"];
  const offsets = words.map((_, n) => [2 * n, 2 * n + 1]);
  const confidence = spans.length ? 0.9 : null;
  return { id, words, offsets, spans, confidence, status: "unseen", rejections: [], unchecked: [], follows: null, ...others };
}

function open(...cards) {
  const sent = [];
  const outbox = { decide: (decision) => `decision ${sent.push(decision)}`, post: () => new Promise(() => {}) };
  const queue = Object.assign(new Queue(outbox, {}, new Cards(), () => {}), { shown: cards, loaded: true });
  return { session: Object.assign(new Session(queue, outbox), { typeIds: [DRUG] }), sent };
}

test("accepting makes suggestions the person's own, and moves on", () => {
  const { session, sent } = open(card(1, [suggestion(1, 3)]), card(2));
  session.accept();
  assert.deepEqual([sent[0].labels, sent[0].status, sent[0].origin], [[[2, 5, DRUG]], "confirmed", "accepted"]);
  assert.equal(session.card.id, 2);
});

test("a draft saves no suggestion, and rejects one that it replaces", () => {
  const { session, sent } = open(card(1, [suggestion(0, 1), suggestion(2, 4)]));
  session.select(3, 4);
  session.label(DRUG);
  assert.deepEqual([sent[0].labels, sent[0].rejections, sent[0].status], [[[6, 9, DRUG]], [[4, 7, DRUG]], "draft"]);
});

test("clearing suggestions keeps labels", () => {
  const own = { start: 0, end: 1, type: DRUG };
  const { session } = open(card(1, [own, suggestion(2, 3), suggestion(4, 5)]));
  session.clearSuggestions();
  assert.deepEqual([session.card.spans, session.card.rejections.length], [[own], 2]);
});

test("an edge stops at another label", () => {
  const { session, sent } = open(card(1, [{ start: 0, end: 1, type: DRUG }, { start: 3, end: 4, type: DRUG }]));
  session.moveEdge(session.card.spans[0], "end", 4);
  assert.deepEqual(sent[0].labels, [[0, 5, DRUG], [6, 7, DRUG]]);
});

test("undo goes back to the sentence, and follows the decision that it undoes", () => {
  const { session, sent } = open(card(1, [suggestion(1, 2)]), card(2));
  session.accept();
  session.undo();
  assert.deepEqual([sent[1].labels, sent[1].status, sent[1].follows], [[], "draft", "decision 1"]);
  assert.deepEqual([session.card.id, session.card.spans, session.canUndo], [1, [suggestion(1, 2)], false]);
});

test("skipping does not undo a confirmation", () => {
  const { session, sent } = open(card(1, [], { status: "confirmed" }));
  session.skip();
  assert.deepEqual(sent, []);
});

test("accepting all passes over check sentences and skipped ones", () => {
  const { session, sent } = open(card(1));
  session.document = { visible: [card(1), card(2, [], { reserved: true }), card(3, [], { status: "skipped" })] };
  session.acceptAll();
  assert.deepEqual(sent.map((decision) => decision.sentence), [1]);
});

test("new suggestions reach the screen only where there were none", () => {
  const [bare, read] = [card(1), card(2, [suggestion(0, 1)])];
  const { session } = open(bare, read);
  assert.equal(session.update(bare, card(1, [suggestion(1, 2)])), true);
  assert.equal(session.update(bare, card(1, [suggestion(3, 4)])), false);
  session.update(read, card(2, [suggestion(3, 4)]));
  assert.deepEqual([bare.spans, read.spans], [[suggestion(1, 2)], [suggestion(3, 4)]]);
});

test("a type's key is found by position on a Cyrillic layout", () => {
  assert.deepEqual(actionFor({ key: "ф", code: "KeyA" }, [{ id: 7, hotkey: "a" }], false), ["label", 7]);
  assert.deepEqual(actionFor({ key: "ArrowLeft", code: "ArrowLeft" }, [], true), ["step", 1]);
});

test("a slash is no type's key, even where it is typed with Shift and 7", () => {
  assert.deepEqual(actionFor({ key: "/", code: "Digit7" }, [{ id: 7, hotkey: "7" }], false), ["find"]);
});

test("joining with a sentence that was shown long ago keeps her place", () => {
  const { session } = open(card(1), card(2), card(3), card(4));
  session.goTo(session.queue.shown[2]);
  session.replace([1, 3], [card(9)]);
  assert.deepEqual([session.queue.shown.map(({ id }) => id), session.card.id], [[2, 9, 4], 9]);
});

test("when the sentence on screen is removed elsewhere, the next one shows", () => {
  const { session } = open(card(1));
  session.queue.ahead = [card(2)];
  session.drop(session.card);
  assert.equal(session.card.id, 2);
});

test("an answer that was on its way when the document closed is not shown", async () => {
  const { session } = open(card(1));
  const answers = [];
  Object.assign(session.outbox, { flush() {}, post: () => new Promise((resolve) => answers.push(resolve)) });
  session.queue.refresh();
  session.closeDocument();
  answers[0]({ cards: [card(2)] });
  await new Promise(setImmediate);
  assert.deepEqual([session.queue.ahead, answers.length], [[], 2]);
});


test("with nested labels, arrows visit every span and word, and a selection grows past a label", () => {
  const { session } = open(card(1, [{ start: 0, end: 3, type: DRUG }, { start: 0, end: 1, type: 2 }]));
  session.nested = true;
  session.selectSpan(session.card.spans[0]);
  const visit = () => (session.step(1), Object.values(session.range).join("-"));
  assert.deepEqual([visit(), visit(), visit(), visit()], ["0-1", "1-2", "2-3", "3-4"]);
  session.select(0, 1);
  session.nudge("end", 1);
  session.nudge("end", 1);
  session.label(DRUG);
  assert.deepEqual(session.card.spans.map(({ start, end }) => `${start}-${end}`), ["0-4", "0-3", "0-1"]);
});

test("a label that began as a suggestion says so, also once its edge has moved", () => {
  const { session, sent } = open(card(1, [suggestion(0, 1)]));
  session.selectAt(0);
  session.nudge("end", 1);
  session.select(3, 3);
  session.label(DRUG);
  session.accept();
  assert.deepEqual([sent.at(-1).labels.length, sent.at(-1).suggested], [2, [[0, 3]]]);
});
