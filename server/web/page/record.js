/** The dialogs about another player: their record, a challenge, and blocking. */

/** @import { App } from "./app.js" */
/** @import { Person, PlayerRecord, RecentMatch } from "./wire.js" */
import { challengeOptions } from "./dialogs.js";
import { h } from "./dom.js";
import { button, dialogTitle, person, problem, row } from "./parts.js";
import { date, isolate } from "./words.js";

/** @param {App} app @param {string} player */
export async function showRecord(app, player) {
  const { replies } = await app.send({ type: "get_record", player });
  const found = replies.find(({ type }) => type === "record");
  if (found) app.show(() => record(app, found));
}

/** @param {App} app @param {Person} who */
export function challenge(app, who) {
  app.show(() => challengeOptions(app, who));
}

/** @param {App} app @param {PlayerRecord} who */
function record(app, who) {
  const { player, name, rating, provisional, rank, wins, losses, recent, your_score: score, blocked } = who;
  const standing = [
    typeof rating === "number" ? `Rating ${rating}${provisional ? " (provisional)" : ""}` : "Unrated",
    rank && `Rank ${rank}${who.program ? " among programs" : ""}`,
    `${wins} won, ${losses} lost`,
  ];
  const toggleBlock = async () => {
    if (await setBlock(app, player, !blocked)) showRecord(app, player);
  };
  return h(
    "div",
    { key: player },
    dialogTitle(isolate(name) + (who.program ? ", a program" : ""), true),
    h("p.quiet", standing.filter(Boolean).join(" · ")),
    score &&
      h(
        "p",
        score.wins + score.losses
          ? `Against them you have won ${score.wins} and lost ${score.losses}.`
          : "You have not played them.",
      ),
    recent.length > 0 && h("ul", { "aria-label": "Recent matches" }, recent.map(recentMatch)),
    blocked && h("p.quiet", "Blocked: you get no chat, challenge or quick match from them."),
    problem(app.problem),
    h(
      "div.row.end",
      score && button(blocked ? "Unblock" : "Block", toggleBlock),
      button("Close", () => app.show(null)),
      score && who.online && !blocked && button("Challenge", () => challenge(app, who), ".primary"),
    ),
  );
}

/** @param {RecentMatch} match @param {number} index */
function recentMatch({ opponent, scores, won, rated, ended }, index) {
  const result = won === null ? "Abandoned" : won ? "Won" : "Lost";
  const detail = [`${result}, ${scores.join(" to ")}`, !rated && "unrated", date(ended)];
  return row(String(index), [h("small", "vs "), person(opponent, [])], detail.filter(Boolean).join(" · "));
}

/** Says whether it was done. What they have already said goes too. @param {App} app @param {string} player @param {boolean} blocked */
async function setBlock(app, player, blocked) {
  const { refusal } = await app.send({ type: blocked ? "block" : "unblock", player });
  for (const room of blocked && !refusal ? app.rooms.values() : []) {
    room.chat = room.chat.filter((line) => line.player !== player);
    room.earlierChat = room.earlierChat.filter((line) => line.player !== player);
  }
  return !refusal;
}

/** @param {App} app */
export async function listBlocked(app) {
  const { replies } = await app.send({ type: "get_blocked" });
  /** @type {Person[] | undefined} */
  const players = replies.find(({ type }) => type === "blocked")?.players;
  if (!players) return;
  const rows = players.map((who) => {
    const unblock = async () => (await setBlock(app, who.player, false)) && listBlocked(app);
    return row(who.player, [person(who, players)], "", button("Unblock", unblock, ".small"));
  });
  app.show(() =>
    h(
      "div",
      dialogTitle("Blocked players", true),
      rows.length ? h("ul", rows) : h("p.empty", "Nobody. To block a player, tap their name."),
      problem(app.problem),
      h(
        "div.row.end",
        button("Close", () => app.show(null)),
      ),
    ),
  );
}
