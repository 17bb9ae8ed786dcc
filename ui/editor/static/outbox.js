// Requests to the server, and the outbox of one project's decisions.
//
// A decision stays in the outbox, and in the browser's storage, until the server has answered for
// it. Every send starts with the oldest one and the server saves each id once, so sending again,
// or from two tabs, can neither double nor reorder them.

const RETRY_MS = 1500;
const PATIENCE_MS = 15000;
// A request that outlives its page may carry 64 kB.
const PARTING_BYTES = 60000;
const BATCH_SIZE = 200;
const OWNER = 1;

// Sending the same again would get the same answer.
const FINAL_STATUSES = [400, 413, 500];

const outboxes = new Map();

/** The outbox lives as long as the tab, whichever page of the app is showing. */
export function outboxOf({ project, uid, person }) {
  // On a shared computer, one person's decisions must never be sent as another's.
  const key = person > OWNER ? `spanseed/${uid}:${person}/${project}/` : `spanseed/${uid}/${project}/`;
  if (!outboxes.has(key)) outboxes.set(key, new Outbox(key, { project, uid, person }));
  outboxes.get(key).flush();
  return outboxes.get(key);
}

class Outbox extends EventTarget {
  counts = null;
  problem = null;
  refused = 0;
  /** Sentences that someone else changed while they were open here. */
  conflicts = new Set();
  /** Decisions that the server failed on. They stay in storage, for when the app next opens. */
  failed = [];
  #sending = null;

  constructor(prefix, address) {
    super();
    this.prefix = prefix;
    this.address = address;
    const keys = stored(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix)));
    this.pending = (keys ?? [])
      .map((key) => stored(() => JSON.parse(localStorage.getItem(key))))
      .filter(Boolean)
      .sort((a, b) => a.order - b.order);
    addEventListener("pagehide", () => this.#part());
    addEventListener("beforeunload", (event) => {
      if (this.pending.length && this.problem) event.preventDefault();
    });
  }

  decide(fields) {
    const order = Math.max(Date.now(), (this.pending.at(-1)?.order ?? 0) + 1);
    // A decision holds its sentence's whole state, so it takes the place of one that failed.
    const old = this.failed.find(({ sentence }) => sentence === fields.sentence);
    const decision = { ...fields, ...(old && { follows: old.follows }), id: crypto.randomUUID(), order };
    this.pending.push(decision);
    stored(() => localStorage.setItem(this.prefix + decision.id, JSON.stringify(decision)));
    if (old) this.#discard(old);
    this.flush();
    return decision.id;
  }

  /** Resolves once the outbox is empty. */
  flush() {
    if (this.pending.length) this.#sending ??= this.#drain();
    return this.#sending;
  }

  /** Resolves once every decision is saved, and rejects as soon as one cannot be. */
  async settled() {
    while (this.pending.length && !this.problem) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
    if (this.problem) throw new Error(this.problem);
    if (this.failed.length) throw new Error("A change could not be saved. Reload the page to try again.");
  }

  /** Like `ask`, but a failure is kept in `problem` until the next success. */
  async post(path, fields, keepalive = false) {
    try {
      const answer = await this.ask(path, fields, keepalive);
      this.problem = null;
      return answer;
    } catch (error) {
      this.problem = error.message;
      throw error;
    } finally {
      this.dispatchEvent(new Event("change"));
    }
  }

  /** Call one of the editor's routes. */
  async ask(path, fields, keepalive = false) {
    const response = await fetch(`/editor/${path}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ ...this.address, ...fields }),
      signal: AbortSignal.timeout(PATIENCE_MS),
      keepalive,
    }).catch(() => {
      throw new Error("The app is not answering.");
    });
    if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
    const answer = await response.json();
    this.counts = answer.counts ?? this.counts;
    return answer;
  }

  async #drain() {
    let size = BATCH_SIZE;
    while (this.pending.length) {
      const decisions = this.pending.slice(0, size);
      try {
        this.#acknowledge(decisions, await this.post("decisions", { decisions }));
      } catch ({ status }) {
        if (!FINAL_STATUSES.includes(status)) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        else if (decisions.length > 1) size = 1; // to find the one at fault, and save the others
        else this.#setAside(this.pending.shift());
      }
      this.dispatchEvent(new Event("change"));
    }
    this.#sending = null;
  }

  #acknowledge(decisions, { refused, crossed }) {
    this.refused += refused;
    for (const id of crossed) this.conflicts.add(id);
    this.pending.splice(0, decisions.length);
    for (const decision of decisions) this.#discard(decision);
  }

  #setAside(decision) {
    const isSuperseded = this.pending.some(({ sentence }) => sentence === decision.sentence);
    if (isSuperseded) this.#discard(decision);
    else this.failed.push(decision);
  }

  #discard(decision) {
    this.failed = this.failed.filter((other) => other !== decision);
    stored(() => localStorage.removeItem(this.prefix + decision.id));
  }

  /** What does not fit, or does not arrive, is sent from storage when the app next opens. */
  #part() {
    let bytes = 0;
    const fits = (decision) => (bytes += JSON.stringify(decision).length + 1) < PARTING_BYTES;
    const decisions = this.pending.filter(fits);
    if (decisions.length) this.post("decisions", { decisions }, true).catch(() => {});
  }
}

/** Storage may be full or switched off. The outbox in memory then has to do alone. */
function stored(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
