/** Chooses the screen, frames it, and draws the ones that stand between a player and a table. */

/** @import { App } from "./app.js" */
/** @import { Child } from "./dom.js" */
/** @import { Refusal } from "./wire.js" */
import { nameField, rename, rules, submitName } from "./dialogs.js";
import { all, h } from "./dom.js";
import { joinCommand } from "./invitation.js";
import { lobby } from "./lobby.js";
import { match } from "./match.js";
import { button, cube, field, heading, ornament, submit } from "./parts.js";
import { LOBBY } from "./route.js";

/** @param {App} app */
export function page(app) {
  return [header(app), screen(app)];
}

/** @param {App} app */
function header(app) {
  const { notice, route } = app;
  const { me, barrier, lost } = app.session;
  const trouble = me ? "You are offline. Reconnecting…" : "The server does not answer. Trying again…";
  return h(
    "header",
    h("span.brand", ornament(cube(3)), "Flip"),
    h(
      "nav",
      route.code && !barrier && button("Lobby", () => app.go(LOBBY), ".plain"),
      button("Rules", () => app.show(rules), ".plain"),
      me &&
        !barrier &&
        !route.code &&
        h(
          "button.small.me",
          { title: "Change your name", onclick: () => app.show(rename) },
          h("bdi", me.name),
        ),
    ),
    h(
      "div.notices",
      { role: "status" },
      lost && h("p.offline", trouble),
      notice && noticeButton(app, notice),
    ),
  );
}

/** A tap puts it away, and one on a chat line goes to the chat. @param {App} app @param {{ text: string, isChat: boolean }} notice */
function noticeButton(app, { text, isChat }) {
  const onclick = () => {
    if (isChat) all(".chat")[0]?.scrollIntoView({ block: "nearest" });
    app.tell("");
  };
  // The chat itself is out of sight on a phone, but a screen reader hears it there.
  return h(isChat ? "button.said" : "button", { "aria-hidden": isChat, tabindex: -1, onclick }, text);
}

/** @param {App} app */
function screen(app) {
  const { turnedAway, room, route } = app;
  const { barrier } = app.session;
  if (barrier) return blocked(app, barrier);
  if (!app.session.me || (route.code && !room && !turnedAway))
    return panel("loading", heading("Connecting…"));
  if (!route.code) return lobby(app);
  if (turnedAway || !room) return noTable(app, turnedAway);
  return room.state.game || room.state.status === "waiting" ? match(app, room) : noTable(app, null);
}

/** @param {string} key @param {Child[]} content */
function panel(key, ...content) {
  return h("main.card.narrow", { key }, h("div.banner", ornament(cube(5), cube(2, true), cube(6))), content);
}

/** @param {App} app @param {Refusal} barrier */
function blocked(app, { code, message }) {
  if (code === "bad_password") return askPassword(app);
  if (code === "replaced") {
    return panel(
      code,
      heading("You are playing elsewhere"),
      h("p", "Another tab or window has taken over, with your seats."),
      button("Play here instead", () => app.playAs(app.identity.player), ".primary"),
      button("Be someone else here", () => app.playAs({ token: "", name: "", rooms: [] })),
    );
  }
  if (code === "unsupported_protocol") {
    return panel(
      code,
      heading("This page is out of date"),
      button("Reload", () => location.reload(), ".primary"),
    );
  }
  return askName(app, Boolean(message));
}

/** @param {App} app */
function askPassword(app) {
  const { identity } = app;
  const onsubmit = submit(({ password }) => {
    identity.password = password;
    app.session.connect();
  });
  return panel(
    "password",
    h("h1", "This server has a password"),
    identity.password
      ? h("p.problem", { role: "alert" }, "That password was not right.")
      : h("p", "Ask whoever invited you."),
    h(
      "form",
      { onsubmit },
      field("Password", { name: "password", type: "password", maxlength: 256, "data-focus": true }),
      h("button.primary", "Enter"),
    ),
  );
}

/** @param {App} app @param {boolean} refused */
function askName(app, refused) {
  const { code: invited, watching } = app.route;
  return panel(
    refused ? "another name" : "name",
    h("h1", invited ? "You’re invited to Flip" : "Welcome to Flip"),
    h(
      "p",
      "A dice game for two that takes a minute to learn. Flip your dice, play theirs, and be the last one holding any.",
    ),
    refused && h("p.problem", { role: "alert" }, "That name will not do. Try one with letters in it."),
    h(
      "form",
      { onsubmit: submitName(app) },
      nameField(app),
      h("button.primary", watching ? "Watch" : invited ? "Take your seat" : "Play"),
    ),
  );
}

/** @param {App} app @param {Refusal | null} refusal */
function noTable(app, refusal) {
  const { code } = app.route;
  const explain = (/** @type {string} */ title, /** @type {string} */ text, /** @type {Child[]} */ ...more) =>
    panel(
      title,
      heading(title),
      h("p", text),
      ...more,
      button("Go to the lobby", () => app.go(LOBBY)),
    );
  switch (refusal?.code) {
    case undefined:
      return explain("This table has closed", "It was given up before the match began.");
    case "no_such_room":
      return explain("No such table", `Nothing here has the code ${code}. Check it, or ask for a new link.`);
    case "terminal_only":
      return explain(
        "This table is for the terminal",
        "Roulette and Craps are not played in the browser. Join with:",
        joinCommand(app),
      );
    case "room_full": {
      const seated = app.identity.otherPlayerIn(code);
      return explain(
        "This table is full",
        seated ? "One of its seats is yours, in another tab." : "Every seat is taken, but you can watch.",
        seated && button("Play here instead", () => app.playAs(seated), ".primary"),
        button("Watch", () => app.go({ code, watching: true }, { replace: true }), seated ? "" : ".primary"),
      );
    }
    default:
      return explain(
        "The table cannot be opened",
        refusal?.message ?? "",
        button("Try again", () => app.session.connect(), ".primary"),
      );
  }
}
