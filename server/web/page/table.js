/** The table: both players, their dice, and the middle. */

/** @import { App } from "./app.js" */
/** @import { Die, Room } from "./room.js" */
/** @import { Game } from "./wire.js" */
import { h } from "./dom.js";
import { cube, icon, person } from "./parts.js";
import { prompt } from "./prompt.js";
import { MIDDLE } from "./room.js";
import { minutes, nameAt, sum, underside } from "./words.js";

const SHORT_OF_TIME_SECONDS = 20;
const MOST_LARGE_DICE = 12;

/** @param {App} app @param {Room} room @param {Game} game */
export function table(app, room, game) {
  const near = room.seat ?? 0;
  const middle = diceAt(app, room, MIDDLE);
  return h(
    "section.table",
    { "aria-label": "The table", "data-crowded": room.dice.length > MOST_LARGE_DICE },
    h(
      "div.felt",
      side(app, room, game, 1 - near, "far"),
      h(
        "div.middle",
        { role: "group", "aria-label": "The middle" },
        middle.length ? middle : h("span.vacant", "Played dice land here"),
      ),
      side(app, room, game, near, "near"),
      game.phase === "match_over" && game.winner === near && room.seat !== null && confetti(),
    ),
    prompt(app, room, game),
  );
}

function confetti() {
  return h(
    "div.confetti",
    Array.from({ length: 48 }, () => h("i")),
  );
}

/** @param {App} app @param {Room} room @param {Game} game @param {number} seat @param {string} where */
function side(app, room, game, seat, where) {
  const { seats, clock, status } = room.state;
  const mine = seat === room.seat;
  const left = clock && clock.left[seat] - (clock.running === seat ? room.age(app.lostAt) : 0);
  const gain = game.phase === "game_over" && game.winner === seat && game.points;
  const dice = diceAt(app, room, seat);
  return h(
    `div.side.${where}`,
    { "data-active": game.to_act === seat, "data-winner": game.winner === seat },
    h(
      "div.plate",
      h(
        "div.who",
        person(seats[seat], seats),
        h(
          "small",
          mine && "You · ",
          `${sum(game.hands[seat].map(({ face }) => face))} in hand`,
          !seats[seat].online && h("span.badge.away", status === "finished" ? " left" : " offline"),
          game.phase === "game_over" && game.ready[seat] && h("span.badge", " ready"),
        ),
      ),
      clock &&
        h(
          "span.clock",
          { role: "timer", "data-short": Number(left) < SHORT_OF_TIME_SECONDS },
          minutes(Number(left)),
        ),
      gain && h("span.gain", `+${gain}`),
      h("span.score", h("b", game.scores[seat]), ` / ${game.target}`),
      h("progress", { max: game.target, value: game.scores[seat], "aria-hidden": true }),
    ),
    h(
      "div.hand",
      { role: "group", "aria-label": mine ? "Your dice" : `${nameAt(room, seat)}’s dice` },
      dice.length ? dice : h("span.vacant", "No dice"),
    ),
  );
}

/** @param {App} app @param {Room} room @param {number} place */
function diceAt(app, room, place) {
  return room.dice
    .filter((die) => die.place === place)
    .map((die) => (place === MIDDLE ? changeDie(app, room, die) : heldDie(app, room, die)));
}

/** @param {App} app @param {Room} room @param {Die} die */
function heldDie(app, room, die) {
  const move = room.moveFor(die);
  const flips = move?.kind === "flip";
  const name = die.locked ? `locked ${die.face}` : `${die.face}`;
  const label = !move ? name : flips ? `Flip ${name} to ${underside(die.face)}` : `Play ${name}`;
  const tap = () => {
    room.picked = new Set([die.id]);
    if (move) app.move(move);
  };
  const caption = h(
    "span.caption",
    { "aria-hidden": true },
    flips ? [icon("turn"), underside(die.face)] : move && "play",
  );
  return dieButton(app, room, die, move && tap, { "aria-label": label }, caption);
}

/** @param {App} app @param {Room} room @param {Die} die */
function changeDie(app, room, die) {
  const tap = () => {
    if (!room.picked.delete(die.id)) room.picked.add(die.id);
    app.changed();
  };
  const picking = room.myTurn && room.state.game?.phase === "change";
  const props = { "aria-label": die.face, "aria-pressed": picking && String(room.picked.has(die.id)) };
  return dieButton(app, room, die, room.take(die) && tap, props);
}

/**
 * A die is a button even while it cannot be tapped, so that it keeps the focus from one turn to the next.
 * @param {App} app @param {Room} room @param {Die} die @param {(() => void) | undefined} tap
 * @param {import("./dom.js").Props} props @param {import("./dom.js").View} [caption]
 */
function dieButton(app, room, die, tap, props, caption) {
  const live = Boolean(tap) && app.canMove;
  return h(
    "button.die",
    {
      ...props,
      key: die.id,
      "data-die": die.id,
      "data-face": die.face,
      "data-picked": room.picked.has(die.id),
      "aria-disabled": !live,
      tabindex: live ? 0 : -1,
      onclick: live && tap,
    },
    cube(die.face, die.locked),
    caption,
  );
}
