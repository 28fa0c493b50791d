/** Chooses the screen, frames it, and draws the ones that say why there is no table. */

/** @import { App } from "./app.js" */
/** @import { Child } from "./dom.js" */
/** @import { Study } from "./study.js" */
/** @import { Refusal } from "./wire.js" */
import { account } from "./account.js";
import { rules } from "./dialogs.js";
import { all, h } from "./dom.js";
import { askToLink, blocked } from "./entry.js";
import { offeredSeat } from "./invitation.js";
import { lobby } from "./lobby.js";
import { match } from "./match.js";
import { button, cube, heading, ornament, panel, problem } from "./parts.js";
import { challengeOffer } from "./people.js";
import { LOBBY, learnAt } from "./route.js";
import { command } from "./sharing.js";
import { isTournament } from "./tournaments.js";
import { isolate, summons } from "./words.js";

/** @type {typeof import("./standings.js") | undefined} */
let standings;

/** @param {App} app @param {Study} [study] */
export function page(app, study) {
  const isProjected = isTournament(app.route.code) && app.route.watching;
  const offer = isProjected ? null : challengeOffer(app);
  return [header(app), study?.view() ?? screen(app), offer].filter((view) => view !== null);
}

/** @param {App} app */
function header(app) {
  const { notice, route } = app;
  const { me, barrier, lost } = app.session;
  const trouble = me ? "You are offline. Reconnecting…" : "The server does not answer. Trying again…";
  return h(
    "header",
    h("span.brand", ornament(cube(3)), h("span", "Flip")),
    h(
      "nav",
      callSign(app),
      (route.code || route.learn) && !barrier && button("Lobby", () => app.go(LOBBY), ".plain"),
      me &&
        !barrier &&
        !route.code &&
        route.learn !== "/" &&
        button("Learn", () => app.go(learnAt()), ".plain.learn"),
      button("Rules", () => app.show(rules), ".plain"),
      me &&
        !barrier &&
        !route.code &&
        !route.learn &&
        h(
          "button.small.me",
          { title: "Your name and devices", onclick: () => app.show(account) },
          h("bdi", me.name),
          app.identity.isGuest && " (guest)",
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

/** Stays for as long as another room wants the player, and leads there. @param {App} app */
function callSign(app) {
  const [room, ...more] = app.calling;
  if (!room) return null;
  const onclick = () => app.go({ code: room.state.room });
  return h("button.small.call", { onclick }, summons(room), more.length > 0 && `, and ${more.length} more`);
}

/** A tap puts it away, and one on a chat line goes to the chat. @param {App} app @param {{ text: string, saidIn: string }} notice */
function noticeButton(app, { text, saidIn }) {
  const here = Boolean(saidIn) && saidIn === app.route.code;
  const onclick = () => {
    if (here) all(".chat")[0]?.scrollIntoView({ block: "nearest" });
    else if (saidIn) app.go({ code: saidIn });
    app.tell("");
  };
  // The chat itself is out of sight on a phone, but a screen reader hears it there.
  return h(
    saidIn ? "button.said" : "button",
    { "aria-hidden": here, "data-here": here, tabindex: -1, onclick },
    text,
  );
}

/** @param {App} app */
function screen(app) {
  const { turnedAway, preview, room, route } = app;
  const { barrier, me } = app.session;
  if (route.link && barrier?.code !== "bad_password") return askToLink(app, route.link);
  if (barrier) return blocked(app, barrier);
  if (me && isTournament(route.code) && !turnedAway) return tournament(app);
  if (!me || (route.code && !room && !turnedAway && !preview))
    return panel("loading", heading("Connecting…"));
  if (route.learn) return panel("loading", heading("Loading…"), problem(app.problem));
  if (!route.code) return lobby(app);
  if (preview) return offeredSeat(app, preview);
  if (turnedAway || !room) return noTable(app, turnedAway);
  return room.state.game || room.state.status === "waiting" ? match(app, room) : noTable(app, null);
}

/** @param {App} app */
function tournament(app) {
  const known = app.tournaments.known.get(app.route.code);
  if (known && standings) return standings.tournament(app, known);
  if (!standings && !app.problem)
    app.onceLoaded(import("./standings.js"), (module) => {
      standings = module;
      app.changed();
    });
  return panel("loading", heading("Connecting…"), problem(app.problem));
}

/** @param {App} app @param {Refusal | null} refusal */
function noTable(app, refusal) {
  const { code } = app.route;
  const { challenged, challenge_declined } = app.room?.state ?? {};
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
      if (challenged && challenge_declined)
        return explain("No match this time", `${app.company.challenged(challenged)} declined the challenge.`);
      return explain("This table has closed", "It was given up before the match began.");
    case "no_such_room":
      return explain("No such table", `Nothing here has the code ${code}. Check it, or ask for a new link.`);
    case "no_such_tournament":
      return explain("No such tournament", refusal.message);
    case "removed":
      return explain("You were removed", refusal.message);
    case "terminal_only":
      return explain(
        "This table is for the terminal",
        "Roulette and Craps are not played in the browser. Join with:",
        command(app, `--join ${code}`),
      );
    case "room_full": {
      const seated = app.identity.others.find(({ rooms }) => rooms.includes(code));
      return explain(
        "This table is full",
        seated
          ? `${isolate(seated.name)}, another player of this browser, sits there.`
          : "Every seat is taken, but you can watch.",
        seated && button("Be them in this tab", () => app.playAsGuest(seated), ".primary"),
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
