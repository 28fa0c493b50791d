/** What the page knows, and how a message or a tap changes it. It draws nothing. */

/** @import { ChatLine, Move, Refusal, Request, State, Welcome } from "./wire.js" */
/** @import { Player } from "./identity.js" */
/** @import { View } from "./dom.js" */
/** @import { Route } from "./route.js" */
import { Identity } from "./identity.js";
import { Listings } from "./listings.js";
import { Navigation } from "./navigation.js";
import { OFFLINE } from "./requests.js";
import { Room } from "./room.js";
import { Session } from "./session.js";
import { readTranscript } from "./transcript.js";
import { isolate } from "./words.js";

const NOTICE_MS = 6000;
const CHAT_LINES_KEPT = 200;

export class App {
  identity = new Identity();
  navigation = new Navigation(() => this.#arrive());
  listings = new Listings((request) => this.ask(request));
  session = new Session(this.identity, {
    heard: (message) => this.#hear(message),
    entered: () => this.#enter(),
    tell: (text) => this.tell(text),
    changed: () => this.changed(),
  });
  /** @type {Map<string, Room>} */
  rooms = new Map();
  /** Why the room in the address cannot be shown. @type {Refusal | null} */
  turnedAway = null;
  /** @type {{ text: string, isChat: boolean } | null} */
  notice = null;
  /** Why the open dialog, or the form on show, was refused. */
  problem = "";
  #noticeTimer = 0;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  get route() {
    return this.navigation.route;
  }

  get room() {
    return this.session.barrier ? undefined : this.rooms.get(this.route.code);
  }

  /** Whether the room on show waits for this player or, if none is on show, any room does. */
  get awaited() {
    const rooms = this.room ? [this.room] : [...this.rooms.values()];
    return !this.session.barrier && rooms.some((room) => room.awaitsMe);
  }

  /** Whether a move would be sent now. */
  get canMove() {
    return this.session.online && !this.session.requests.find({ type: "move", room: this.route.code });
  }

  async start() {
    // A page that the Back button thaws has let go of its player, whom another tab may have taken since.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    await this.identity.choose(this.route.code);
    this.session.connect();
  }

  /** @param {Player} player */
  playAs(player) {
    this.identity.become(player);
    this.session.connect();
  }

  /** @param {Route} route */
  go(route, { replace = false } = {}) {
    this.navigation.go(route, replace);
  }

  /** @param {((app: App) => View) | null} dialog */
  show(dialog) {
    this.navigation.show(dialog && (() => dialog(this)));
    this.complain("");
  }

  /** @param {string} problem */
  complain(problem) {
    this.problem = problem;
    this.changed();
  }

  /** @param {string} text */
  tell(text, isChat = false) {
    this.notice = text ? { text, isChat } : null;
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = setTimeout(() => this.tell(""), NOTICE_MS);
    this.changed();
  }

  /** @param {Request} request */
  async ask(request) {
    const asking = this.session.ask(request);
    this.changed();
    const outcome = await asking;
    this.#leaveIdleRooms();
    this.changed();
    return outcome;
  }

  /** Asks, and tells the player of a refusal. @param {Request} request */
  async send(request) {
    const outcome = await this.ask(request);
    const { refusal } = outcome;
    if (refusal && this.navigation.dialog) this.complain(refusal.message);
    else if (refusal && refusal.code !== "stale") this.tell(refusal.message);
    return outcome;
  }

  /** Sends a request about the room on show, unless it is on its way already. @param {string} type */
  act(type, fields = {}) {
    const room = this.route.code;
    if (!this.session.requests.find({ type, room })) this.send({ type, room, ...fields });
  }

  /** @param {Move} move */
  move(move) {
    this.act("move", { seq: this.room?.state.seq, move });
  }

  /** Sends a request that seats this player somewhere, and goes there. @param {Request} request */
  async seek(request) {
    if (this.session.requests.find({ type: request.type })) return;
    const playing = [...this.rooms.keys()].filter((code) => this.rooms.get(code)?.state.game);
    const { replies } = await this.send(request);
    const code = replies.findLast(({ type, room }) => type === "state" && !playing.includes(room))?.room;
    if (code && request.type === "quick_match") this.identity.save({ queued: code });
    if (code) this.go({ code }, { replace: Boolean(this.route.code) });
  }

  #enter() {
    this.#arrive();
    // Someone else may have begun to wait while this player was away.
    const queued = this.rooms.get(this.identity.player.queued ?? "");
    if (queued?.state.status === "waiting") this.ask({ type: "quick_match" });
  }

  async #arrive() {
    const { code, watching } = this.route;
    this.turnedAway = null;
    this.identity.markHistory();
    this.complain("");
    if (!code) return this.listings.follow();
    this.listings.stop();
    const { refusal } = await this.ask({ type: watching ? "watch" : "join", room: code });
    if (refusal && refusal !== OFFLINE && code === this.route.code) this.turnedAway = refusal;
    this.changed();
  }

  /** To leave a seat would be to resign, so a room is kept while a request in flight may yet give one. */
  #leaveIdleRooms() {
    for (const [code, { seat, state }] of this.rooms) {
      const held = code === this.route.code || (seat !== null && state.status !== "finished");
      if (held || !this.session.online || this.session.requests.find({ room: code })) continue;
      this.rooms.delete(code);
      this.ask({ type: "leave", room: code });
    }
  }

  /** @param {any} message */
  #hear(message) {
    const room = this.rooms.get(message.room);
    if (message.type === "welcome") this.#welcomed(message);
    else if (message.type === "state") this.#sawState(message, room);
    else if (message.type === "chat" && room) this.#sawChat(message, room);
    else if (message.type === "recent_chat" && room) room.chat = message.lines;
    else if (message.type === "transcript" && room) room.games = readTranscript(message.lines);
    else if (message.type === "left") this.rooms.delete(message.room);
    else this.listings.hear(message);
  }

  /** @param {Welcome} welcome */
  #welcomed({ player, rooms }) {
    for (const [code, room] of this.rooms)
      if (room.player !== player || (code !== this.route.code && !rooms.includes(code)))
        this.rooms.delete(code);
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
    const room = known ?? new Room(state, this.session.me?.player ?? "");
    known?.update(state);
    this.rooms.set(state.room, room);
    if (room.seat !== null) this.identity.sitIn(state.room);
    if (state.status === "finished" && before?.status === "playing") {
      this.listings.record = null;
      if (this.route.code) this.ask({ type: "get_record" });
      else this.listings.refresh();
    }

    const rematch = state.rematch?.room;
    const begun = room.seat !== null && state.status === "playing" && before?.status !== "playing";
    if (onShow && rematch && before && !before.rematch?.room) this.followRematch(room, rematch);
    else if (onShow) this.#fetchMissedMoves(room);
    else if (!begun) return;
    else if (!this.room?.state.game && (this.room || !this.route.code))
      this.go({ code: state.room }, { replace: Boolean(this.room) });
    else if (before) this.tell("Your other match has begun. Find it in the lobby.");
  }

  /** The old table stays on show until the new one is here, so that typing goes on unbroken. @param {Room} room @param {string} code */
  async followRematch(room, code) {
    const watching = room.seat === null;
    await this.session.ask({ type: watching ? "watch" : "join", room: code });
    this.rooms.get(code)?.continueFrom(room);
    if (this.room === room) this.go({ code, watching }, { replace: true });
  }

  /** @param {Room} room */
  async #fetchMissedMoves(room) {
    const request = { type: "get_transcript", room: room.state.room };
    if (!room.missedMoves || this.session.requests.find(request)) return;
    room.missedMoves = Boolean((await this.ask(request)).refusal);
  }

  /** @param {ChatLine} line @param {Room} room */
  #sawChat(line, room) {
    room.chat = [...room.chat, line].slice(-CHAT_LINES_KEPT);
    if (line.player !== room.player && !this.identity.muted)
      this.tell(`${isolate(line.name)}: ${isolate(line.text)}`, true);
  }
}
