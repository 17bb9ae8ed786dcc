// Spans count words, end exclusive. One with a score is a suggestion.

export function areSame(some, others) {
  const key = (spans) => spans.map(({ start, end, type }) => [start, end, type]).sort().join(" ");
  return key(some) === key(others);
}

export function isAt(span, { start, end }) {
  return span.start === start && span.end === end;
}

export function outerFirst(a, b) {
  return a.start - b.start || b.end - a.end;
}

export function wasSuggested(span) {
  return span.suggested || span.score != null;
}

export function offsets(card, { start, end }) {
  return [card.offsets[start][0], card.offsets[end - 1][1]];
}
