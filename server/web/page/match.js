/** A room's screen: the invitation while it waits, then the table, with its moves and chat. */

/** @import { App } from "./app.js" */
/** @import { Room } from "./room.js" */
import { chat } from "./chat.js";
import { coach } from "./coach.js";
import { confirmResign } from "./dialogs.js";
import { h } from "./dom.js";
import { invitation } from "./invitation.js";
import { moveList } from "./moves.js";
import { button, icon } from "./parts.js";
import { prompt } from "./prompt.js";
import { table } from "./table.js";
import { count, nameAt, terms } from "./words.js";

/** @param {App} app @param {Room} room */
export function match(app, room) {
  const { game } = room.state;
  return h(
    "main.match",
    { key: room.run },
    game ? table(app, room, game, prompt(app, room, game)) : invitation(app, room),
    h("div.beside", coach(app, room), game && facts(app, room), chat(app, room)),
    game && moveList(room),
  );
}

/** @param {App} app @param {Room} room */
function facts(app, room) {
  const { game, options, rated, spectators, tally, status, room: code } = room.state;
  const { tournament, round } = room.state;
  const near = room.seat ?? 0;
  const rating = room.seat !== null && room.state.rating_changes?.[room.seat].after;
  const won = (/** @type {number} */ seat) =>
    `${seat === room.seat ? "you" : nameAt(room, seat)} ${tally[seat]}`;
  return h(
    "section.card.facts",
    h(
      "div.row",
      h("h2", room.seat === null ? "Watching game " : "Game ", game?.number),
      soundSwitch(app),
      room.seat !== null && status === "playing" && button("Resign", () => app.show(confirmResign), ".small"),
    ),
    h("p.quiet", terms({ ...options, rated }), h("br"), `Table ${code}`),
    spectators > 0 && h("p.quiet", icon("eye"), " ", count(spectators, "spectator")),
    rating && h("p", `Your rating is now ${rating}.`),
    tournament && h("p", `Round ${round} of a tournament. `, h("a", { href: `#${tournament}` }, "Standings")),
    !tournament && tally.some(Boolean) && h("p", `Matches won: ${won(near)}, ${won(1 - near)}`),
  );
}

/** @param {App} app */
function soundSwitch(app) {
  const { silent } = app.identity.stored;
  const onclick = () => {
    app.identity.keep({ silent: !silent });
    app.changed();
  };
  const props = { "aria-label": "Sounds", title: "Sounds", "aria-pressed": String(!silent), onclick };
  return h("button.small.switch", props, icon(silent ? "silence" : "sound"));
}
