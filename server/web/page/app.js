/** What the page knows, and how a message or a tap changes it. It draws nothing. */

/** @import { ChatLine, Lobby, Move, PastMatch, Refusal, Request, Standing, State, Welcome } from "./wire.js" */
/** @import { Player } from "./identity.js" */
/** @import { View } from "./dom.js" */
/** @import { Route } from "./route.js" */
import { Identity } from "./identity.js";
import { OFFLINE, Requests } from "./requests.js";
import { Room } from "./room.js";
import { readRoute, writeRoute } from "./route.js";
import { Socket } from "./socket.js";
import { isolate } from "./words.js";

const NOTICE_MS = 6000;
const CHAT_LINES_KEPT = 200;
const FATAL = ["bad_message", "bad_password", "replaced", "unsupported_protocol"];

export class App {
  identity = new Identity();
  route = readRoute(location.hash);
  /** @type {Map<string, Room>} */
  rooms = new Map();
  /** What stands between this tab and the server. @type {Refusal | null} */
  barrier = null;
  /** Why the room in the address cannot be shown. @type {Refusal | null} */
  turnedAway = null;
  /** @type {Welcome | null} */
  me = null;
  online = false;
  /** When the connection was lost, if it is. @type {number | null} */
  lostAt = null;
  /** @type {{ text: string, isChat: boolean } | null} */
  notice = null;
  /** @type {((app: App) => View) | null} */
  dialog = null;
  /** @type {Lobby | null} */
  lobby = null;
  /** @type {Standing | null} */
  record = null;
  /** @type {Standing[]} */
  leaders = [];
  /** @type {PastMatch[]} */
  matches = [];
  #noticeTimer = 0;
  requests = new Requests((request) => this.#socket.send(request));
  #socket = new Socket({
    opened: () => this.#greet(),
    heard: (message) => this.#hear(message),
    lost: () => {
      this.#hangUp();
      this.lostAt ??= Date.now();
      this.changed();
    },
  });

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  get room() {
    return this.rooms.get(this.route.code);
  }

  /** Whether the room on show waits for this player or, if none is on show, any room does. */
  get awaited() {
    const rooms = this.room ? [this.room] : [...this.rooms.values()];
    return !this.barrier && rooms.some((room) => room.awaitsMe);
  }

  async start() {
    addEventListener("hashchange", () => this.#arrive());
    // A page that the Back button thaws has let go of its player, whom another tab may have taken since.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    await this.identity.choose(this.route.code);
    this.connect();
  }

  connect() {
    this.#hangUp();
    this.barrier = this.identity.player.name ? null : { code: "no_name", message: "" };
    if (!this.barrier) this.#socket.open();
    this.changed();
  }

  /** @param {Player} player */
  playAs(player) {
    this.identity.become(player);
    this.connect();
  }

  /** @param {Route} route */
  go(route, { replace = false } = {}) {
    history[replace ? "replaceState" : "pushState"](null, "", writeRoute(route));
    this.#arrive();
  }

  /** @param {Request} request */
  async ask(request) {
    const outcome = this.online ? this.requests.ask(request) : { refusal: OFFLINE, replies: [] };
    this.changed();
    await outcome;
    this.#leaveIdleRooms();
    this.changed();
    return outcome;
  }

  /** Asks, and tells the player of a refusal. @param {Request} request */
  async send(request) {
    const outcome = await this.ask(request);
    if (outcome.refusal && outcome.refusal.code !== "stale") this.tell(outcome.refusal.message);
    return outcome;
  }

  /** Sends a request about the room on show. @param {string} type */
  act(type, fields = {}) {
    return this.send({ type, room: this.route.code, ...fields });
  }

  /** Sends a request that seats this player somewhere, and goes there. @param {Request} request */
  async seek(request) {
    if (this.requests.find({ type: request.type })) return;
    const playing = [...this.rooms.keys()].filter((code) => this.rooms.get(code)?.state.game);
    const { replies } = await this.send(request);
    const code = replies.findLast(({ type, room }) => type === "state" && !playing.includes(room))?.room;
    if (code && request.type === "quick_match") this.identity.save({ queued: code });
    if (code) this.go({ code }, { replace: Boolean(this.route.code) });
  }

  /** Whether a move would be sent now. */
  get canMove() {
    return this.online && !this.requests.find({ type: "move", room: this.route.code });
  }

  /** @param {Move} move */
  move(move) {
    if (this.canMove) this.act("move", { seq: this.room?.state.seq, move });
  }

  /** @param {((app: App) => View) | null} dialog */
  show(dialog) {
    this.dialog = dialog;
    this.changed();
  }

  /** @param {string} text */
  tell(text, isChat = false) {
    this.notice = text ? { text, isChat } : null;
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = setTimeout(() => this.tell(""), NOTICE_MS);
    this.changed();
  }

  #hangUp() {
    this.online = false;
    this.requests.interrupt();
  }

  async #greet() {
    const { player, password } = this.identity;
    const hello = {
      type: "hello",
      protocol: 1,
      name: player.name,
      token: player.token || undefined,
      password,
    };
    const { refusal } = await this.requests.ask(hello);
    if (refusal) return refusal === OFFLINE || this.#shutOut(refusal);
    this.online = true;
    this.requests.repeat();
    this.#askForScreen();
    // Someone else may have begun to wait while this player was away.
    if (this.rooms.get(player.queued ?? "")?.state.status === "waiting") this.ask({ type: "quick_match" });
  }

  #arrive() {
    const from = this.route;
    this.route = readRoute(location.hash);
    this.turnedAway = this.dialog = null;
    this.identity.markHistory();
    if (!from.code && this.route.code) this.ask({ type: "get_lobby", follow: false });
    this.#askForScreen();
  }

  async #askForScreen() {
    const { code, watching } = this.route;
    if (!code) {
      this.ask({ type: "get_lobby", follow: true });
      return ["get_record", "get_leaderboard", "get_history"].forEach((type) => this.ask({ type }));
    }
    const { refusal } = await this.ask({ type: watching ? "watch" : "join", room: code });
    if (refusal && refusal !== OFFLINE && code === this.route.code) this.turnedAway = refusal;
    this.changed();
  }

  /** To leave a seat would be to resign, so a room is kept while a request in flight may yet give one. */
  #leaveIdleRooms() {
    for (const [code, { seat, state }] of this.rooms) {
      const held = code === this.route.code || (seat !== null && state.status !== "finished");
      if (held || !this.online || this.requests.find({ room: code })) continue;
      this.rooms.delete(code);
      this.ask({ type: "leave", room: code });
    }
  }

  /** @param {any} message */
  #hear(message) {
    const room = this.rooms.get(message.room);
    this.requests.hear(message);
    if (message.type === "welcome") this.#welcomed(message);
    else if (message.type === "state") this.#sawState(message, room);
    else if (message.type === "error" && !message.id) this.#shutOut(message);
    else if (message.type === "chat" && room) this.#sawChat(message, room);
    else if (message.type === "recent_chat" && room) room.chat = message.lines;
    else if (message.type === "left") this.rooms.delete(message.room);
    else if (message.type === "lobby") this.lobby = message;
    else if (message.type === "record") this.record = message;
    else if (message.type === "leaderboard") this.leaders = message.players;
    else if (message.type === "history") this.matches = message.matches;
    this.changed();
  }

  /** @param {Welcome} welcome */
  #welcomed(welcome) {
    if (welcome.player !== this.me?.player) this.rooms.clear();
    this.me = welcome;
    this.lostAt = this.turnedAway = null;
    this.identity.save({ token: welcome.token, name: welcome.name, held: true });
    for (const code of this.rooms.keys())
      if (code !== this.route.code && !welcome.rooms.includes(code)) this.rooms.delete(code);
  }

  /** @param {State} state @param {Room | undefined} known */
  #sawState(state, known) {
    const onShow = state.room === this.route.code;
    if (state.kind !== "flip") {
      if (onShow && !this.turnedAway) this.act("leave");
      if (onShow) this.turnedAway = { code: "terminal_only", message: "" };
      return;
    }
    const before = known?.state;
    const room = known ?? new Room(state, this.me?.player ?? "");
    known?.update(state);
    this.rooms.set(state.room, room);
    if (room.seat !== null) this.identity.sitIn(state.room);
    if (state.status === "finished" && before?.status === "playing") {
      this.record = null;
      if (this.route.code) this.ask({ type: "get_record" });
      else this.#askForScreen();
    }

    const rematch = state.rematch?.room;
    const begun = room.seat !== null && state.status === "playing" && before?.status !== "playing";
    if (onShow && rematch && before && !before.rematch?.room)
      this.go({ code: rematch, watching: room.seat === null }, { replace: true });
    else if (onShow || !begun) return;
    else if (!this.room?.state.game && (this.room || !this.route.code))
      this.go({ code: state.room }, { replace: Boolean(this.room) });
    else if (before) this.tell("Your other match has begun. Find it in the lobby.");
  }

  /** @param {ChatLine} line @param {Room} room */
  #sawChat(line, room) {
    room.chat = [...room.chat, line].slice(-CHAT_LINES_KEPT);
    if (line.player !== room.player && !this.identity.muted)
      this.tell(`${isolate(line.name)}: ${isolate(line.text)}`, true);
  }

  /** Acts on a refused `hello`, or an error that ends the connection. @param {Refusal} refusal */
  #shutOut(refusal) {
    const { code, message } = refusal;
    if (code === "bad_token") {
      this.identity.forget();
      this.tell("This server no longer knows you, so you start afresh.");
      this.#greet();
    } else if (FATAL.includes(code)) {
      this.#socket.close();
      this.#hangUp();
      this.barrier = refusal;
      this.dialog = this.lostAt = null;
      if (code === "replaced") this.identity.player.held = false;
    } else {
      if (code === "throttled") this.tell(message);
      this.#socket.retry();
    }
    this.changed();
  }
}
