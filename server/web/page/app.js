/** What the page knows, and how a message or a tap changes it. It draws nothing. */

/** @import { ChatLine, Move, Preview, Refusal, Request, State, Welcome } from "./wire.js" */
/** @import { Player } from "./storage.js" */
/** @import { View } from "./dom.js" */
/** @import { Route } from "./route.js" */
import { Company } from "./company.js";
import { Identity } from "./identity.js";
import { Listings } from "./listings.js";
import { Navigation } from "./navigation.js";
import { OFFLINE } from "./requests.js";
import { Room } from "./room.js";
import { LOBBY } from "./route.js";
import { Session } from "./session.js";
import { keepNote } from "./storage.js";
import { Tournaments, isTournament } from "./tournaments.js";
import { readTranscript } from "./transcript.js";
import { isolate } from "./words.js";

const NOTICE_MS = 6000;
const CHAT_LINES_KEPT = 200;
const STANDARD = { target: 50, dice: 5, clock: null, increment: 0, rated: true };
export const QUICK_MATCH = { type: "quick_match", options: STANDARD };

export class App {
  identity = new Identity(() => {
    this.session.followOtherTabs();
    this.changed();
  });
  navigation = new Navigation(() => this.#arrive());
  listings = new Listings((request) => this.ask(request));
  company = new Company({
    ask: (request) => this.ask(request),
    tell: (text) => this.tell(text),
    isPlaying: () => this.isPlaying,
  });
  /** @type {Tournaments} */
  tournaments = new Tournaments(this);
  session = new Session(this.identity, {
    heard: (message) => this.#hear(message),
    entered: (linked) => this.#enter(linked),
    tell: (text) => this.tell(text),
    changed: () => this.changed(),
  });
  /** @type {Map<string, Room>} */
  rooms = new Map();
  /** Why the room in the address cannot be shown. @type {Refusal | null} */
  turnedAway = null;
  /** The room in the address, as it is seen before sitting down. @type {Preview | null} */
  preview = null;
  /** `saidIn` is the room of a chat line. @type {{ text: string, saidIn: string } | null} */
  notice = null;
  /** Why the open dialog, or the form on show, was refused. */
  problem = "";
  #noticeTimer = 0;
  /** The room in which the player last asked this tab for a seat. */
  #wanted = "";

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = () => {
      this.session.setAway(this.#isAway);
      changed();
    };
    document.addEventListener("visibilitychange", () => {
      if (this.room) this.#noteWhatIsSeen(this.room);
      this.changed();
    });
  }

  get route() {
    return this.navigation.route;
  }

  get room() {
    return this.session.barrier || !this.session.me || this.preview
      ? undefined
      : this.rooms.get(this.route.code);
  }

  /** The rooms that are not on show and want this player, for a move first of all, or to see how they ended. */
  get calling() {
    const others = this.session.barrier ? [] : [...this.rooms.values()].filter((room) => room !== this.room);
    return [...others.filter((room) => room.awaitsMe), ...others.filter((room) => this.#endedUnseen(room))];
  }

  /** Whether the room on show waits for this player or, if they are looking at none, any room does. */
  get awaited() {
    const rooms = this.room && !document.hidden ? [this.room] : [...this.rooms.values()];
    return !this.session.barrier && rooms.some((room) => room.awaitsMe);
  }

  /** Whether the room on show is a match of this player's that is under way. */
  get isPlaying() {
    return this.room?.state.status === "playing" && this.room.seat !== null;
  }

  /** Whether an invitation must wait for this player, who has hidden the tab or is on another screen. */
  get #isAway() {
    const invitations = [...this.rooms.values()].filter(({ isInvitation }) => isInvitation);
    return document.hidden || (invitations.length > 0 && !this.room?.isInvitation);
  }

  /** Whether a move would be sent now. */
  get canMove() {
    return this.session.online && !this.session.requests.has({ type: "move", room: this.route.code });
  }

  /** @param {Player} player */
  playAs(player) {
    this.identity.choose(player);
    this.#startOver();
  }

  /** @param {Player} [player] */
  playAsGuest(player) {
    this.identity.beGuest(player);
    this.#startOver();
  }

  /** Takes a seat whose terms the player has seen. @param {string} code */
  sit(code) {
    this.#wanted = code;
    this.go({ code }, { replace: code === this.route.code });
  }

  /** Uses a module that the first screens do without. @template T @param {Promise<T>} loading @param {(module: T) => void} use */
  onceLoaded(loading, use) {
    loading.then(use, () =>
      this.complain("That could not be loaded. Check your connection, and reload the page."),
    );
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
  tell(text, saidIn = "") {
    this.notice = text ? { text, saidIn } : null;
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
    const hasLanded =
      refusal?.code === "stale" || (request.type === "resign" && refusal?.code === "wrong_phase");
    if (!refusal || hasLanded) return outcome;
    if (this.navigation.dialog) this.complain(refusal.message);
    else this.tell(refusal.message);
    return outcome;
  }

  /** Sends a request about the room on show, unless it is on its way already. @param {string} type */
  act(type, fields = {}) {
    const room = this.route.code;
    if (!this.session.requests.has({ type, room })) this.send({ type, room, ...fields });
  }

  /** @param {Move} move */
  move(move) {
    this.act("move", { seq: this.room?.state.seq, move });
  }

  /** Sends a request that seats this player somewhere, and goes there. @param {Request} request */
  async seek(request, { stay = false } = {}) {
    if (this.session.requests.has({ type: request.type })) return;
    const { room: code } = await this.send(request);
    if (!code) return;
    this.#wanted = code;
    if (request === QUICK_MATCH) this.identity.update({ queued: code });
    if (!stay && code !== this.route.code) this.go({ code }, { replace: Boolean(this.route.code) });
  }

  #startOver() {
    this.rooms.clear();
    this.show(null);
    this.session.connect();
  }

  /** @param {boolean} linked */
  #enter(linked) {
    const { unseen = [], queued = "" } = this.identity.player ?? {};
    for (const room of unseen)
      if (this.session.me?.finished.includes(room) && room !== this.route.code)
        this.ask({ type: "join", room });
    if (linked) this.go(LOBBY, { replace: true });
    else this.#arrive();
    // Someone else may have begun to wait while this player was away.
    if (this.rooms.get(queued)?.state.status === "waiting")
      this.seek(QUICK_MATCH, { stay: queued !== this.route.code });
  }

  async #arrive() {
    const route = this.route;
    this.turnedAway = this.preview = null;
    keepNote();
    if (this.room) this.#noteWhatIsSeen(this.room);
    this.complain(this.navigation.dialog ? this.problem : ""); // A dialog stays open through a reconnect.
    this.company.follow(!route.code && !route.learn);
    if (route.learn) return this.listings.stop();
    if (!route.code) return this.listings.follow();
    this.listings.stop();
    if (isTournament(route.code)) return this.#enterWith(this.tournaments.follow(route.code));
    const known = this.room && (route.watching || this.room.seat !== null);
    if (!known && route.code !== this.#wanted && !(await this.#mayEnter(route))) return;
    this.#enterWith(this.ask({ type: route.watching ? "watch" : "join", room: route.code }));
  }

  /** @param {Promise<{ refusal?: Refusal }>} asking */
  async #enterWith(asking) {
    const route = this.route;
    const { refusal } = await asking;
    if (refusal && refusal !== OFFLINE && route === this.route) this.turnedAway = refusal;
    this.changed();
  }

  /** Looks at a room from outside. A free seat is not taken until the player has seen its terms. @param {Route} route */
  async #mayEnter(route) {
    const { refusal, replies } = await this.ask({ type: "get_preview", room: route.code });
    if (route !== this.route || refusal === OFFLINE) return false;
    /** @type {Preview} */
    const preview = replies.find(({ type }) => type === "preview");
    if (refusal) this.turnedAway = refusal;
    else if (preview.kind !== "flip") this.turnedAway = { code: "terminal_only", message: "" };
    else if (route.watching || preview.status !== "waiting") return true;
    else if (preview.players.some(({ player }) => player === this.session.me?.player)) return true;
    else this.preview = preview;
    this.changed();
    return false;
  }

  /** @param {Room} room */
  #endedUnseen({ state }) {
    return state.status === "finished" && Boolean(this.identity.player?.unseen.includes(state.room));
  }

  /** An end that only a hidden tab shows has not been seen, so the other tabs go on calling. @param {Room} room */
  #noteWhatIsSeen(room) {
    const { room: code, status } = room.state;
    room.endShown ||= status === "finished" && code === this.route.code && !document.hidden;
    if (room.seat !== null && (status === "playing" || room.endShown))
      this.identity.list("unseen", code, status === "playing");
  }

  /** To leave a seat would be to resign, so a room is kept while a request in flight may yet give one. */
  #leaveIdleRooms() {
    for (const [code, room] of this.rooms) {
      const seated = room.seat !== null && (room.state.status !== "finished" || this.#endedUnseen(room));
      if (
        seated ||
        code === this.route.code ||
        !this.session.online ||
        this.session.requests.has({ room: code })
      )
        continue;
      this.rooms.delete(code);
      // A player leaves on all their tabs at once, so only the tab that showed the end may say so.
      if (room.seat === null || room.endShown)
        this.ask({ type: "leave", room: code, only_watching: room.seat === null });
    }
  }

  /** @param {any} message */
  #hear(message) {
    const room = this.rooms.get(message.room);
    this.company.hear(message);
    if (message.type === "welcome") this.#welcomed(message);
    else if (message.type === "state") this.#sawState(message, room);
    else if (message.type === "chat" && room) this.#sawChat(message, room);
    else if (message.type === "recent_chat" && room) room.chat = message.lines;
    else if (message.type === "transcript" && room) room.games = readTranscript(message.lines);
    else if (message.type === "tournament") this.tournaments.known.set(message.code, message);
    else if (message.type === "left" && room) this.#left(room);
    else this.listings.hear(message);
  }

  /** @param {Welcome} welcome */
  #welcomed({ player, rooms }) {
    if (!isTournament(this.route.code)) this.tournaments.known.clear();
    if (!rooms.includes(this.#wanted)) this.#wanted = "";
    for (const [code, room] of this.rooms)
      if (room.player !== player || (code !== this.route.code && !rooms.includes(code)))
        this.rooms.delete(code);
  }

  /** The room on show can be left from another tab. @param {Room} room */
  #left(room) {
    if (room === this.room) this.#arrive();
    else this.rooms.delete(room.state.room);
  }

  /** @param {State} state @param {Room | undefined} known */
  #sawState(state, known) {
    if (state.kind !== "flip") return;
    const { room: code, status, rematch } = state;
    const before = known?.state;
    const room = known ?? new Room(state, this.session.me?.player ?? "");
    known?.update(state);
    this.rooms.set(code, room);
    const onShow = code === this.route.code;
    this.#noteWhatIsSeen(room);
    if (room.seat !== null) {
      this.identity.list("rooms", code, true);
      if (onShow) this.preview = null;
    }

    if (state.challenged && state.challenge_declined && before?.status === "waiting" && !onShow)
      this.tell(`${this.company.challenged(state.challenged)} declined the challenge.`);
    this.tournaments.sawTable(room, before);
    if (onShow && rematch?.room && before && !before.rematch?.room) this.followRematch(room, rematch.room);
    else if (onShow) this.#fetchMissedMoves(room);
    if (this.route.code || this.route.link || !before || status === before.status) return;
    if (status === "finished") this.listings.refresh();
    else if (code === this.#wanted && !this.navigation.dialog) this.go({ code });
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
    if (!room.missedMoves || this.session.requests.has(request)) return;
    room.missedMoves = Boolean((await this.ask(request)).refusal);
  }

  /** @param {ChatLine} line @param {Room} room */
  #sawChat(line, room) {
    room.chat = [...room.chat, line].slice(-CHAT_LINES_KEPT);
    if (line.player !== room.player && !this.identity.stored.muted)
      this.tell(`${isolate(line.name)}: ${isolate(line.text)}`, room.state.room);
  }
}
