/** This tab's standing with the server: who it is there, whether it is online, and what it has asked. */

/** @import { Identity } from "./identity.js" */
/** @import { Refusal, Request, Welcome } from "./wire.js" */
import { OFFLINE, Requests } from "./requests.js";
import { Socket } from "./socket.js";

const FATAL = ["bad_message", "bad_password", "replaced", "unsupported_protocol"];

export class Session {
  /** What stands between this tab and the server. @type {Refusal | null} */
  barrier = null;
  /** @type {Welcome | null} */
  me = null;
  online = false;
  /** Whether the server was tried and is out of reach. */
  lost = false;
  requests = new Requests((request) => this.#socket.send(request));
  #socket = new Socket({
    opened: () => this.#greet(),
    heard: (message) => this.#hear(message),
    lost: () => {
      this.#hangUp();
      this.lost = true;
      this.#listener.changed();
    },
  });
  #identity;
  #listener;

  /**
   * @param {Identity} identity
   * @param {{ heard(message: any): void, entered(): void, tell(text: string): void, changed(): void }} listener
   */
  constructor(identity, listener) {
    this.#identity = identity;
    this.#listener = listener;
  }

  connect() {
    this.#hangUp();
    this.barrier = this.#identity.player.name ? null : { code: "no_name", message: "" };
    if (!this.barrier) this.#socket.open();
    this.#listener.changed();
  }

  /** @param {Request} request */
  async ask(request) {
    return this.online ? this.requests.ask(request) : { refusal: OFFLINE, replies: [] };
  }

  #hangUp() {
    this.online = false;
    this.requests.interrupt();
  }

  async #greet() {
    const { player, password } = this.#identity;
    const hello = {
      type: "hello",
      protocol: 1,
      name: player.name,
      token: player.token || undefined,
      password,
    };
    const { refusal } = await this.requests.ask(hello);
    if (refusal === OFFLINE) return;
    if (refusal) return this.#shutOut(refusal);
    this.online = true;
    this.requests.repeat();
    this.#listener.entered();
  }

  /** @param {any} message */
  #hear(message) {
    this.requests.hear(message);
    if (message.type === "error" && !message.id) this.#shutOut(message);
    this.#listener.heard(message);
    if (message.type === "welcome") {
      this.me = message;
      this.lost = false;
      this.#identity.save({ token: message.token, name: message.name, held: true });
    }
    this.#listener.changed();
  }

  /** Acts on a refused `hello`, or an error that ends the connection. @param {Refusal} refusal */
  #shutOut(refusal) {
    const { code, message } = refusal;
    if (code === "bad_token") {
      this.#identity.forget();
      this.#listener.tell("This server no longer knows you, so you start afresh.");
      this.#greet();
    } else if (FATAL.includes(code)) {
      this.#socket.close();
      this.#hangUp();
      this.barrier = refusal;
      this.lost = false;
      if (code === "replaced") this.#identity.player.held = false;
    } else {
      if (code === "throttled") this.#listener.tell(message);
      this.#socket.retry();
    }
    this.#listener.changed();
  }
}
