// One project's line to the server, and its outbox of decisions.
//
// A decision stays in the outbox, and in the browser's storage, until the server has answered for
// it. Every send starts with the oldest one and the server saves each id once, so sending again,
// or from two tabs, can neither double nor reorder them.

const RETRY_MS = 1500;
const PATIENCE_MS = 15000;
// A request that outlives its page may carry 64 kB.
const PARTING_BYTES = 60000;
const BATCH_SIZE = 200;

const lines = new Map();

/** The line lives as long as the tab, whichever page of the app is showing. */
export function lineTo({ project, uid }) {
  const key = `spanseed/${uid}/${project}/`;
  if (!lines.has(key)) lines.set(key, new Line(key, { project, uid }));
  lines.get(key).flush();
  return lines.get(key);
}

class Line extends EventTarget {
  counts = null;
  problem = null;
  refused = 0;
  /** Sentences that someone else changed while they were open here. */
  crossed = new Set();
  #sending = null;

  constructor(prefix, address) {
    super();
    this.prefix = prefix;
    this.address = address;
    const keys = stored(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix)));
    this.outbox = (keys ?? [])
      .map((key) => stored(() => JSON.parse(localStorage.getItem(key))))
      .filter(Boolean)
      .sort((a, b) => a.order - b.order);
    addEventListener("pagehide", () => this.#part());
    addEventListener("beforeunload", (event) => {
      if (this.outbox.length && this.problem) event.preventDefault();
    });
  }

  decide(fields) {
    const order = Math.max(Date.now(), (this.outbox.at(-1)?.order ?? 0) + 1);
    const decision = { ...fields, id: crypto.randomUUID(), order };
    this.outbox.push(decision);
    stored(() => localStorage.setItem(this.prefix + decision.id, JSON.stringify(decision)));
    this.flush();
    return decision.id;
  }

  /** Resolves once the outbox is empty. */
  flush() {
    if (this.outbox.length) this.#sending ??= this.#drain();
    return this.#sending;
  }

  /** A failure is kept in `problem` until the next success. */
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

  /** A failure is only the caller's concern. */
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
    if (!response.ok) throw new Error(await response.text());
    const answer = await response.json();
    this.counts = answer.counts ?? this.counts;
    return answer;
  }

  async #drain() {
    while (this.outbox.length) {
      const decisions = this.outbox.slice(0, BATCH_SIZE);
      try {
        const { refused, crossed } = await this.post("decisions", { decisions });
        this.refused += refused;
        for (const id of crossed) this.crossed.add(id);
        this.outbox.splice(0, decisions.length);
        for (const { id } of decisions) stored(() => localStorage.removeItem(this.prefix + id));
        this.dispatchEvent(new Event("change"));
      } catch {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    this.#sending = null;
  }

  /** What does not fit, or does not arrive, is sent from storage when the app next opens. */
  #part() {
    let bytes = 0;
    const fits = (decision) => (bytes += JSON.stringify(decision).length + 1) < PARTING_BYTES;
    const decisions = this.outbox.filter(fits);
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
