/**
 * Who this tab is. The browser keeps a list of its players in localStorage, and each tab holds one that no
 * other tab does. A tab also notes its player in its history entry, which outlasts a reload even where
 * storage is blocked.
 */

/**
 * @typedef {{ token: string, name: string, rooms: string[], held?: boolean, queued?: string }} Player
 *   `held` says that a tab is this player now, and `queued` is the room that quick match last gave them.
 * @typedef {{ players: Player[], password?: string, muted?: boolean, silent?: boolean }} Stored
 */

import { HOME } from "./route.js";

// The number is the format's version. The path tells apart the servers behind one proxy.
const KEY = `flip:1:${HOME.pathname}`;
const ROLL_CALL_MS = 1500;
const ROOMS_KEPT = 20;

/** @returns {Stored} */
function load() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? "");
    return { ...stored, players: stored.players.filter(isPlayer) };
  } catch {
    return { players: [] };
  }
}

/** @param {Partial<Stored>} change */
function store(change) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...load(), ...change }));
  } catch {
    // Storage is blocked or full, so the player lasts as long as the tab.
  }
}

/** Some browsers block this along with storage, and then tabs have no players to share. */
function otherTabs() {
  try {
    return new BroadcastChannel(KEY);
  } catch {
    return null;
  }
}

/** @param {any} player @returns {player is Player} */
function isPlayer(player) {
  return typeof player?.token === "string" && typeof player.name === "string" && Array.isArray(player.rooms);
}

export class Identity {
  /** @type {Player} */
  player = { token: "", name: "", rooms: [] };
  /** @type {string | undefined} */
  password = history.state?.[KEY]?.password ?? load().password;
  muted = Boolean(load().muted);
  silent = Boolean(load().silent);
  #tabs = otherTabs();

  constructor() {
    this.#tabs?.addEventListener("message", ({ data }) => {
      if (this.player.held && data.asked === this.player.token) this.#tabs?.postMessage({ held: data.asked });
    });
    addEventListener("pagehide", () => this.player.held && this.save({ held: false }));
  }

  /**
   * Becomes this tab's last player, or else one who sits in the room, or else any who is free.
   * @param {string} room
   */
  async choose(room) {
    const { players } = load();
    const last = [history.state?.[KEY]?.player].filter(isPlayer);
    const seated = players.filter((player) => player.rooms.includes(room));
    const inUse = new Map(players.map(({ token, held }) => [token, held && this.#answers(token)]));
    for (const player of [...last, ...seated, ...players]) {
      if (!(await inUse.get(player.token))) return this.become(player);
    }
  }

  /** @param {string} room */
  otherPlayerIn(room) {
    return load().players.find(({ token, rooms }) => token !== this.player.token && rooms.includes(room));
  }

  /** @param {Player} player */
  become(player) {
    if (this.player.held) this.save({ held: false });
    this.player = player;
    this.save({ held: true });
  }

  /** @param {string} room */
  sitIn(room) {
    const { rooms } = this.player;
    if (!rooms.includes(room)) this.save({ rooms: [...rooms, room].slice(-ROOMS_KEPT) });
  }

  /** Drops a token that the server no longer knows. */
  forget() {
    store({ players: load().players.filter(({ token }) => token !== this.player.token) });
    this.save({ token: "", rooms: [] });
  }

  /** @param {"muted" | "silent"} preference */
  toggle(preference) {
    store({ [preference]: (this[preference] = !this[preference]) });
  }

  /** @param {Partial<Player>} change */
  save(change) {
    const player = Object.assign(this.player, change);
    this.markHistory();
    if (!player.token) return;
    const { players } = load();
    const index = players.findIndex(({ token }) => token === player.token);
    players[index < 0 ? players.length : index] = player;
    store({ players, password: this.password });
  }

  markHistory() {
    history.replaceState({ ...history.state, [KEY]: { player: this.player, password: this.password } }, "");
  }

  /**
   * Whether a tab still holds the token: one that crashed never said that it let go.
   * @param {string} token @returns {Promise<boolean>}
   */
  #answers(token) {
    return new Promise((resolve) => {
      this.#tabs?.addEventListener("message", ({ data }) => data.held === token && resolve(true));
      this.#tabs?.postMessage({ asked: token });
      setTimeout(resolve, ROLL_CALL_MS, false);
    });
  }
}
