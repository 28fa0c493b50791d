/** The tournaments that this tab has heard of. It takes the player to their table, and back to the standings. */

/** @import { Outcome } from "./requests.js" */
/** @import { Room } from "./room.js" */
/** @import { Route } from "./route.js" */
/** @import { Request, State, Tournament } from "./wire.js" */

/**
 * @typedef {object} Tab
 * @property {Route} route
 * @property {Room | undefined} room
 * @property {Map<string, Room>} rooms
 * @property {(route: Route, how?: { replace?: boolean }) => void} go
 * @property {(request: Request) => Promise<Outcome>} ask
 * @property {(text: string) => void} tell
 */

// For so long, the end of a match stays on show.
const RESULT_MS = 5000;

/** No room's code has a T. @param {string} code */
export const isTournament = (code) => /^T[ACFHKMQRWXY2-79]{7}$/.test(code);

export class Tournaments {
  /** @type {Map<string, Tournament>} */
  known = new Map();
  #tab;

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  /** @param {string} code */
  follow(code) {
    return this.#tab.ask({ type: "get_tournament", code, follow: true });
  }

  /** @param {Room} room @param {State} [before] */
  sawTable(room, before) {
    const { status, tournament } = room.state;
    if (!tournament) return;
    if (before && before.status !== status) setTimeout(() => this.#back(room, tournament), RESULT_MS);
    if (before || status !== "playing" || room.seat === null) return;
    const shown = this.#tab.room;
    if (shown?.state.status === "finished")
      setTimeout(() => this.#toTable(room), RESULT_MS - 1000 * shown.age);
    else this.#toTable(room);
  }

  /** A projector stays put, and so does a match against a person. The header calls them. @param {Room} room */
  #toTable({ state }) {
    const { route, room: shown } = this.#tab;
    const busy =
      shown?.state.status === "playing" && shown.seat !== null && !shown.state.seats.some(({ bot }) => bot);
    const projecting = route.watching && isTournament(route.code);
    if (busy || projecting || route.link || route.code === state.room || state.status !== "playing") return;
    this.#tab.go({ code: state.room }, { replace: Boolean(shown?.state.tournament) });
    this.#tab.tell(`Round ${state.round} begins.`);
  }

  /** @param {Room} room @param {string} code */
  #back(room, code) {
    const isDue = [...this.#tab.rooms.values()].some(
      ({ seat, state }) => seat !== null && state.tournament && state.status === "playing",
    );
    if (this.#tab.room === room && !isDue) this.#tab.go({ code }, { replace: true });
  }
}
