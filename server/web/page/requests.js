/** The requests in flight. Each has an `id`, and ends in the `done` or the `error` that names it. */

/** @import { Refusal, Request } from "./wire.js" */
/** @typedef {{ refusal?: Refusal, replies: any[] }} Outcome `replies` is all that came while it was being served. */

export const OFFLINE = {
  code: "offline",
  message: "You are offline. Try again once the connection is back.",
};
// A move keeps its `seq`, so the server refuses it as stale if it has landed already.
const SAFE_TO_REPEAT = ["move"];

export class Requests {
  /** Oldest first, which is the order of service. @type {Map<number, { request: Request, replies: any[], end(outcome: Outcome): void }>} */
  #inFlight = new Map();
  #sent = 0;
  #send;

  /** @param {(request: Request) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {Request} request @returns {Promise<Outcome>} */
  ask(request) {
    const id = ++this.#sent;
    this.#send({ ...request, id });
    return new Promise((end) => this.#inFlight.set(id, { request, replies: [], end }));
  }

  /** @param {Partial<Request>} fields */
  find(fields) {
    const requests = [...this.#inFlight.values()].map(({ request }) => request);
    return requests.find((it) => Object.entries(fields).every(([name, value]) => it[name] === value));
  }

  /** @param {any} message */
  hear(message) {
    if (message.type === "done") this.#end(message.id);
    else if (message.type === "error") this.#end(message.id, message);
    else this.#inFlight.values().next().value?.replies.push(message);
  }

  /** Ends those that cannot wait for another connection. */
  interrupt() {
    for (const [id, { request }] of this.#inFlight)
      if (!SAFE_TO_REPEAT.includes(request.type)) this.#end(id, OFFLINE);
  }

  repeat() {
    for (const [id, { request }] of this.#inFlight) this.#send({ ...request, id });
  }

  /** @param {number} id @param {Refusal} [refusal] */
  #end(id, refusal) {
    const asked = this.#inFlight.get(id);
    this.#inFlight.delete(id);
    asked?.end({ refusal, replies: asked.replies });
  }
}
