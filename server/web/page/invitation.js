/** A table that waits for its second player, and the ways to bring one. */

/** @import { App } from "./app.js" */
/** @import { Room } from "./room.js" */
/** @import { Preview } from "./wire.js" */
import { h } from "./dom.js";
import { BOT_LEVELS, button, cube, heading, ornament, panel, person } from "./parts.js";
import { LOBBY, learnAt } from "./route.js";
import { command, linkToCopy, serverUrl } from "./sharing.js";
import { isolate, nameAt, terms } from "./words.js";

/** Who invites the player, and on what terms. @param {App} app @param {Preview} preview */
export function offeredSeat(app, { room: code, players, options, rated }) {
  const [host] = players;
  return panel(
    "offer",
    heading(`${isolate(host.name)} invites you`),
    typeof host.rating === "number" && h("p", person(host, [])),
    h("p", terms({ ...options, rated })),
    button("Take your seat", () => app.sit(code), ".primary"),
    button("Watch", () => app.go({ code, watching: true }, { replace: true })),
    button("New to Flip? Learn it in a minute", () => app.go(learnAt("lesson")), ".plain"),
  );
}

/** @param {App} app @param {Room} room */
export function invitation(app, room) {
  const { options, room: code } = room.state;
  const dice = h("div.banner", ornament(cube(2), cube(6), cube(3)));
  if (room.seat === null) {
    const sit = button("Take the empty seat", () => app.sit(code), ".primary");
    return h(
      "section.card.waiting",
      dice,
      heading(`${nameAt(room, 0)} is waiting`),
      h("p", terms(options)),
      sit,
    );
  }
  const giveUp = () => {
    app.act("leave");
    app.go(LOBBY, { replace: true });
  };
  if (room.state.challenged)
    return h(
      "section.card.waiting",
      dice,
      heading("Challenge sent"),
      h("p", `${app.company.challenged(room.state.challenged)} has yet to answer.`),
      h("p.quiet", terms(options)),
      button("Withdraw", giveUp),
    );
  return h(
    "section.card.waiting",
    dice,
    heading(room.state.private ? "Invite a friend" : "Waiting for a player"),
    h("p.quiet", terms(options), room.state.private ? " · Private" : " · Listed in the lobby"),
    linkToCopy(app, "Send this link", `${serverUrl(app)}#${code}`),
    h("h2", "Or read out the code"),
    h("p.code", `${code.slice(0, 4)} ${code.slice(4)}`),
    h("h2", "Or, from a terminal"),
    command(app, `--join ${code}`),
    h("h2", "Or give the seat to a bot"),
    h(
      "div.row.even",
      Object.entries(BOT_LEVELS).map(([level, label]) => button(label, () => app.act("add_bot", { level }))),
    ),
    h(
      "div.row.even",
      button("Play as a guest", () => app.playAsGuest(), ".plain"),
      button("Close this table", giveUp, ".plain"),
    ),
  );
}
