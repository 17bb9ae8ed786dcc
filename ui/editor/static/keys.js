// What each key does. editor.html lists them for the person, and a type's own key comes first:
// a new letter here must also leave `HOTKEYS` in storage/types.py.

const ACTIONS = {
  enter: "accept",
  s: "skip",
  u: "undo",
  arrowup: "back",
  arrowdown: "forward",
  delete: "remove",
  backspace: "remove",
  escape: "deselect",
  "-": "clearSuggestions",
  "/": "find",
  ".": "next",
  ",": "previous",
  "?": "toggleGuidelines",
  "!": "flag",
  "=": "link",
};

/** The name of a method of the session, the controller or the panels, then its arguments. Null for other keys. */
export function actionFor(event, types, rightToLeft) {
  const command = event.ctrlKey || event.metaKey || event.altKey;
  // By position where the layout has no Latin letters, or needs Shift for digits.
  const named = /^\w+$/.test(event.key);
  let key = (named ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();

  if (key === "arrowleft" || key === "arrowright") {
    const direction = (key === "arrowright") !== rightToLeft ? 1 : -1;
    if (event.shiftKey) return ["nudge", command ? "start" : "end", direction];
    return command ? null : ["step", direction];
  }
  if (command) return key === "z" && !event.shiftKey ? ["undo"] : null;
  if (ACTIONS[event.key]) key = event.key; // signs share a key with a digit on some layouts
  const type = types.find(({ hotkey }) => hotkey === key);
  if (type) return ["label", type.id];
  const name = ACTIONS[key];
  return name ? [name] : null;
}
