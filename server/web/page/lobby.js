/** The lobby: ways to start a match, the tables in play, and the standings. */

/** @import { App } from "./app.js" */
/** @import { Child } from "./dom.js" */
/** @import { List } from "./listings.js" */
/** @import { Listed, PastMatch, Person, Standing } from "./wire.js" */
import { QUICK_MATCH } from "./app.js";
import { botOptions, friendOptions } from "./dialogs.js";
import { h } from "./dom.js";
import { button, cube, field, heading, icon, ornament, person, problem, row, submit } from "./parts.js";
import { personLink, whoIsHere } from "./people.js";
import { learnAt, readRoute } from "./route.js";
import { date, ratingChange, terms } from "./words.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  points: " on points",
  resignation: " by resignation",
  time: " on time",
  absence: " by absence",
};

/** @param {App} app */
export function lobby(app) {
  return h(
    "main.lobby",
    h(
      "section.hero",
      ornament(cube(5), cube(2, true), cube(6)),
      h(
        "div",
        heading("Flip yours. Play theirs."),
        h("p", "A game of making change. The last one holding dice wins."),
      ),
      h(
        "div.starts",
        start("bolt", "Quick match", "Rated, to 50, with no clock", () => app.seek(QUICK_MATCH)),
        start("link", "Invite a friend", "Set up a table, send a link", () => app.show(friendOptions)),
        start("bot", "Play a bot", "At your level, with hints", () => app.show(botOptions)),
      ),
    ),
    h("div.column", ownSeats(app), ownTournaments(app), tables(app), pastMatches(app)),
    h("div.column", whoIsHere(app), standings(app)),
  );
}

/** @param {Parameters<typeof icon>[0]} picture @param {string} label @param {string} hint @param {() => void} onclick */
function start(picture, label, hint, onclick) {
  return h("button.start", { onclick }, icon(picture), h("b", label), h("small", hint));
}

/** @param {string} title @param {Child[]} content */
function card(title, ...content) {
  return h("section.card", { key: title }, h("h2", title), content);
}

/** @param {App} app @param {List} list */
function pager({ listings }, list) {
  const { page = 1, more = false } = listings[list] ?? {};
  return (
    (page > 1 || more) &&
    h(
      "div.row",
      page > 1 && button("Previous", () => listings.turnTo(list, page - 1), ".small"),
      h("small", `Page ${page}`),
      more && button("Next", () => listings.turnTo(list, page + 1), ".small"),
    )
  );
}

/** @param {Person[]} players @param {Person[]} company */
function versus(players, company) {
  return players.flatMap((player, index) => [index > 0 && h("small", " vs "), person(player, company)]);
}

/** @param {App} app */
function ownSeats(app) {
  const rows = [...app.rooms.values()]
    .filter(({ seat, state }) => seat !== null && state.status !== "finished")
    .map(({ awaitsMe, state: { room: code, seats, options, rated } }) => {
      const back = button(awaitsMe ? "Your turn" : "Return", () => app.go({ code }), ".primary.small");
      return row(code, versus(seats, seats), terms({ ...options, rated }), back);
    });
  return rows.length > 0 && card("Your seats", h("ul", rows));
}

/** @param {App} app */
function ownTournaments(app) {
  const rows = [...app.tournaments.known.values()]
    .filter(({ status }) => status !== "finished")
    .map(({ code, name, round, rounds }) => {
      const open = button("Open", () => app.go({ code }), ".small");
      return row(code, [h("bdi", name)], round ? `Round ${round} of ${rounds}` : "Not started", open);
    });
  return rows.length > 0 && card("Your tournaments", h("ul", rows));
}

/** @param {App} app */
function tables(app) {
  const { rooms = [], total } = app.listings.lobby ?? {};
  const company = rooms.flatMap(({ players }) => players);
  const rows = rooms.filter(({ room }) => !app.rooms.has(room)).map((it) => listedTable(app, it, company));
  const none =
    total === 0 ? "No open tables just now. Start one, and it shows here for others." : "Only your own.";
  const onsubmit = submit(({ code }) => {
    const route = readRoute(code);
    if (route.code || route.link || route.learn) app.go(route);
    else app.complain("That is not a code. A table’s code has eight letters and digits.");
  });
  return card(
    "Tables",
    rows.length ? h("ul", rows) : h("p.empty", total === undefined ? "Looking…" : none),
    pager(app, "lobby"),
    h(
      "form.row",
      { onsubmit },
      field("Have a code?", {
        name: "code",
        autocomplete: "off",
        autocapitalize: "characters",
        spellcheck: "false",
      }),
      h("button", "Go"),
    ),
    !app.navigation.dialog && problem(app.problem),
    button(
      "Organise a tournament",
      () => app.onceLoaded(import("./standings.js"), ({ organise }) => app.show(organise)),
      ".plain.small",
    ),
    h(
      "p.quiet",
      "Roulette and Craps tables are for the terminal: play them with ",
      h("code", "flip-client"),
      ".",
    ),
  );
}

/** @param {App} app @param {Listed} listed @param {Person[]} company */
function listedTable(app, { room, kind, options, players, joinable }, company) {
  if (kind !== "flip") {
    const who = players.flatMap((player) => [person(player, company), " "]);
    return row(
      room,
      who,
      `Playing ${kind}`,
      button("Terminal only", () => app.go({ code: room, watching: true }), ".plain.small"),
    );
  }
  const enter = joinable
    ? button("Join", () => app.sit(room), ".primary.small")
    : button("Watch", () => app.go({ code: room, watching: true }), ".small");
  const rated = options.rated && !players.some(({ bot }) => bot);
  return row(room, versus(players, company), terms({ ...options, rated }), enter);
}

/** @param {App} app */
function standings(app) {
  const { leaderboard, record } = app.listings;
  const shown = [...(leaderboard?.players ?? [])];
  if (record?.rank && !shown.some(({ player }) => player === record.player)) shown.push(record);
  shown.sort((a, b) => a.rank - b.rank);
  const ranked = (/** @type {Standing} */ { rank, player, name, rating, provisional, wins, losses }) =>
    h(
      "li.row",
      { key: player },
      h("span.rank", rank),
      h(
        "div.who",
        h(
          "div",
          personLink(app, { player, name }, shown),
          player === record?.player && h("span.badge", " you"),
        ),
        h("small", `${wins} won, ${losses} lost${provisional ? " · provisional" : ""}`),
      ),
      h("b", rating),
    );
  const [rows, programs] = [shown.map(ranked), leaderboard?.programs.map(ranked) ?? []];
  return card(
    "Ratings",
    rows.length ? h("ol", rows) : h("p.empty", "Finish a rated match to open the leaderboard."),
    programs.length > 0 && h("div", h("h3", "Programs"), h("ol", programs)),
    pager(app, "leaderboard"),
  );
}

/** @param {App} app */
function pastMatches(app) {
  const rows = app.listings.history?.matches.map((past) => pastMatch(app, past)) ?? [];
  return rows.length > 0 && card("Your last matches", h("ul", rows), pager(app, "history"));
}

/** @param {App} app @param {PastMatch} past */
function pastMatch(app, { room, players, scores, winner, reason, ended, rating_changes, not_counted }) {
  const mine = players[0].player === app.session.me?.player ? 0 : 1;
  const result = winner === mine ? "Won" : winner === 1 - mine ? "Lost" : "Abandoned";
  const rating = not_counted ? "not counted" : rating_changes && ratingChange(rating_changes[mine]);
  const who = [
    h("small", "vs "),
    players[1 - mine].bot ? person(players[1 - mine], players) : personLink(app, players[1 - mine], players),
  ];
  return row(
    room,
    who,
    [result + (ENDINGS[reason] ?? ""), `${scores[mine]} to ${scores[1 - mine]}`, rating, date(ended)]
      .filter(Boolean)
      .join(" · "),
    button("Review", () => app.go(learnAt("review", room)), ".small"),
    button("View", () => app.go({ code: room }), ".small"),
  );
}
