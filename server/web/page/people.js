/** Other players on the page: the list of who is here, and a challenge that waits for an answer. */

/** @import { App } from "./app.js" */
/** @import { OnlinePlayer, Person } from "./wire.js" */
import { h } from "./dom.js";
import { button, field, person, row, submit } from "./parts.js";
import { terms } from "./words.js";

/** Uses the dialogs about a player. @param {App} app @param {(module: typeof import("./record.js")) => void} use */
export function withRecords(app, use) {
  app.onceLoaded(import("./record.js"), use);
}

/** A name that opens its player's record. @param {App} app @param {Person} who @param {Person[]} company */
export function personLink(app, who, company) {
  const onclick = () => withRecords(app, (module) => module.showRecord(app, who.player));
  return h("button.name", { type: "button", title: "Their record", onclick }, person(who, company));
}

/** Nothing for a player who is alone. @param {App} app */
export function whoIsHere(app) {
  const { company } = app;
  const { online, found } = company;
  if (!online || online.total < 2) return null;
  const { players, page, more, name } = found ?? online;
  const others = players.filter(({ player }) => player !== app.session.me?.player);
  const [people, programs] = [false, true].map((wanted) =>
    others.filter(({ program }) => program === wanted).map((it) => onlinePlayer(app, it, players)),
  );
  return h(
    "section.card",
    { key: "people" },
    h("h2", "Who is here"),
    (online.more || found) &&
      h(
        "form.row",
        { onsubmit: submit(({ wanted }) => company.turnTo(1, wanted.trim())) },
        field(`Find one of ${online.total}`, { name: "wanted", maxlength: 32, required: false }),
        h("button", "Find"),
      ),
    people.length > 0 && h("ul", people),
    programs.length > 0 && h("div", h("h3", "Programs"), h("ul", programs)),
    !others.length && h("p.empty", "Nobody else."),
    (page > 1 || more) &&
      h(
        "div.row",
        page > 1 && button("Previous", () => company.turnTo(page - 1, name), ".small"),
        h("small", `Page ${page}`),
        more && button("Next", () => company.turnTo(page + 1, name), ".small"),
      ),
  );
}

/** @param {App} app @param {OnlinePlayer} who @param {Person[]} company */
function onlinePlayer(app, who, company) {
  const { doing, kind, room } = who;
  const game = kind === "flip" ? "a match" : kind;
  const detail = { playing: `Playing ${game}`, waiting: "Waiting for an opponent", free: "Free" }[doing];
  const canWatch = room && kind === "flip" && doing === "playing" && !app.rooms.has(room);
  return row(
    who.player,
    [personLink(app, who, company)],
    detail,
    canWatch
      ? button("Watch", () => app.go({ code: room, watching: true }), ".small")
      : button("Challenge", () => withRecords(app, (module) => module.challenge(app, who)), ".small"),
  );
}

/** The oldest one. It never covers a match that the player is in the middle of. @param {App} app */
export function challengeOffer(app) {
  const [offer, ...more] = app.company.challenges;
  if (!offer || app.isPlaying || app.session.barrier) return null;
  const { room, options } = offer;
  return h(
    "aside.card.challenge",
    { key: room, role: "alert" },
    h(
      "p",
      personLink(app, offer, more),
      " challenges you",
      more.length > 0 && `, and ${more.length} more wait`,
    ),
    h("p.quiet", terms(options)),
    h(
      "div.row.even",
      button("Decline", () => app.send({ type: "decline_challenge", room })),
      button("Accept", () => app.sit(room), ".primary"),
    ),
  );
}
