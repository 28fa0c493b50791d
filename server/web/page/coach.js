/** Help in a match against a bot: a hint, and taking a move back. */

/** @import { App } from "./app.js" */
/** @import { Room } from "./room.js" */
import { all, h } from "./dom.js";
import { tool } from "./parts.js";
import { learnAt } from "./route.js";

/** @param {App} app @param {Room} room */
export function coach(app, room) {
  const { game, seq, status } = room.state;
  if (!game || !room.againstBot || status !== "playing") return null;
  const moved = Boolean(room.games[game.number - 1]?.moves.some(({ seat }) => seat === room.seat));
  const mayAsk = room.myTurn && app.canMove;
  return h(
    "section.card.coach",
    { "aria-label": "Coach" },
    h(
      "div.row.even",
      tool("Hint", mayAsk, () => showHint(app, room)),
      tool("What if…", mayAsk, () => tryMoves(app, room)),
      tool("Take back", moved && game.to_act !== null && app.canMove, () => app.act("take_back", { seq })),
    ),
    h("p", { role: "status" }, room.hint?.text),
  );
}

/** Nothing comes of a hint for a board that has changed since. @param {App} app @param {Room} room */
async function fetchHint(app, room) {
  const { dice } = room;
  const { replies } = await app.send({ type: "get_hint", room: room.state.room });
  return app.room === room && room.dice === dice && replies.find(({ type }) => type === "hint");
}

/** @param {App} app @param {Room} room */
async function showHint(app, room) {
  const hint = await fetchHint(app, room);
  if (!hint) return;
  room.advise(hint);
  app.changed();
  requestAnimationFrame(() => all(".coach")[0]?.scrollIntoView({ block: "nearest" }));
}

/** A snapshot does not spell its position, but a hint does. @param {App} app @param {Room} room */
async function tryMoves(app, room) {
  const hint = await fetchHint(app, room);
  if (hint) app.go(learnAt("try", hint.position));
}
