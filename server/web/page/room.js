/** One room as this player sees it: the last snapshot, and what they have in hand but not yet played. */

/** @import { ChatLine, Game, Move, State } from "./wire.js" */
/** @typedef {{ id: number, place: number, face: number, locked: boolean }} Die `place` is a seat or MIDDLE. */

export const MIDDLE = -1;
let diceMade = 0;

export class Room {
  /** @type {Die[]} */
  dice = [];
  /** The ids of the die that was tapped, or of the dice picked as change. @type {Set<number>} */
  picked = new Set();
  /** @type {ChatLine[]} */
  chat = [];
  heardAt = 0;

  /** @param {State} state @param {string} player */
  constructor(state, player) {
    this.state = state;
    this.player = player;
    this.update(state);
  }

  /** This player's seat; null for a spectator. */
  get seat() {
    const seat = this.state.seats.findIndex(({ player }) => player === this.player);
    return seat < 0 ? null : seat;
  }

  get myTurn() {
    return this.seat !== null && this.state.game?.to_act === this.seat;
  }

  /** Whether this player owes a move, or has yet to ask for the next game. */
  get awaitsMe() {
    const {
      seat,
      state: { game },
    } = this;
    return this.myTurn || (seat !== null && game?.phase === "game_over" && !game.ready[seat]);
  }

  get ticking() {
    return typeof this.state.clock?.running === "number" || Boolean(this.state.claim);
  }

  /** @param {State} state */
  update(state) {
    const sameGame = state.game?.number === this.state.game?.number;
    if (state.game && (state.seq !== this.state.seq || !this.dice.length)) {
      this.dice = follow(sameGame ? this.dice : [], state.game, this.picked);
      this.picked = new Set();
    }
    this.state = state;
    this.heardAt = Date.now();
  }

  /** Seconds since the snapshot was made. @param {number | null} lostAt They stand still from then on. */
  age(lostAt) {
    return Math.max(0, (lostAt ?? Date.now()) - this.heardAt) / 1000;
  }

  /** The legal flip or play that a tap on this die means. @param {Die} die */
  moveFor({ place, face, locked }) {
    if (place === MIDDLE) return undefined;
    const kind = place === this.seat ? "flip" : "play";
    return this.#legal.find((move) => move.kind === kind && move.face === face && !move.locked === !locked);
  }

  /** The legal move that takes the picked dice, and one more if it is given. @param {Die} [extra] */
  take(extra) {
    const dice = this.dice.filter((die) => this.picked.has(die.id) || die === extra);
    const wanted = String(dice.map(({ face }) => face).sort());
    return this.#legal.find(({ faces }) => faces && String([...faces].sort()) === wanted);
  }

  /** @returns {Move[]} */
  get #legal() {
    return (this.myTurn && this.state.game?.legal) || [];
  }
}

/** @type {((old: Die, now: Die) => boolean)[]} */
const LIKENESSES = [
  (old, now) => old.place === now.place && old.face === now.face && old.locked === now.locked,
  (old, now) => old.place === now.place && old.face === now.face,
  (old, now) => old.place === now.place,
  (old, now) => old.face === now.face,
];

/**
 * A snapshot's dice have no names. This gives each the id of the die that it most likely was, so that it can
 * be seen to turn or travel. Of equal dice, it is the picked one that moved.
 * @param {Die[]} before @param {Game} game @param {Set<number>} picked
 */
function follow(before, game, picked) {
  const dice = [
    ...game.hands.flatMap((hand, place) => hand.map((die) => ({ ...die, place, id: 0 }))),
    ...game.middle.map((face) => ({ face, locked: false, place: MIDDLE, id: 0 })),
  ];
  const unmatched = [...before].sort((a, b) => Number(picked.has(a.id)) - Number(picked.has(b.id)));
  for (const alike of LIKENESSES) {
    for (const die of dice.filter(({ id }) => !id)) {
      const index = unmatched.findIndex((old) => alike(old, die));
      if (index >= 0) die.id = unmatched.splice(index, 1)[0].id;
    }
  }
  for (const die of dice) die.id ||= ++diceMade;

  // In a hand a die keeps its spot, even when flipped, and one that arrives goes to the end.
  const spot = (/** @type {Die} */ die) => {
    if (die.place === MIDDLE) return die.face;
    const index = before.findIndex(({ id, place }) => id === die.id && place === die.place);
    return index < 0 ? before.length : index;
  };
  return dice.sort((a, b) => spot(a) - spot(b));
}
