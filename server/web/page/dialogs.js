/** What opens over a screen: the rules, a new table's options, and the question before resigning. */

/** @import { App } from "./app.js" */
/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";
import { button, cube, dialogButtons, dialogTitle, field, ornament, submit } from "./parts.js";
import { learnAt } from "./route.js";
import { isolate } from "./words.js";

const LEVELS = ["1, easy", "2", "3", "4", "5", "6, medium", "7", "8", "9, hard", "10", "11", "12, perfect"];
const CLOCKS = { "0+0": "None", "180+2": "3 min", "300+3": "5 min", "600+5": "10 min" };

/** @param {App} app */
export function rules(app) {
  const rule = (/** @type {Child[]} */ picture, /** @type {string} */ name, /** @type {string} */ text) =>
    h("li", ornament(...picture), h("p", h("b", name), ` ${text}`));
  return h(
    "div.rules",
    dialogTitle("How to play", true),
    h("p", "You each roll five dice, and the lower total starts. On your turn, either flip or play."),
    h(
      "ul",
      rule(
        [cube(1), "→", cube(6, true)],
        "Flip",
        "one of your own dice. It shows its other side, and is locked: you cannot flip it again yet.",
      ),
      rule(
        [cube(5), "↓"],
        "Play",
        "one of your opponent’s dice, locked or not, into the middle. That unlocks all of yours.",
      ),
      rule(
        [cube(5), ">", cube(1), cube(3)],
        "Take change",
        "when your die is played: any dice from the middle that total less than it. Then it is your turn.",
      ),
      rule(
        [cube(4), cube(6), "= 10"],
        "Win",
        "the game when your opponent has no dice left, even after change. You score the pips in your hand. The first to 50, or the table’s target, wins the match.",
      ),
    ),
    h(
      "p.quiet",
      "Tap a die to move it, or use the arrow keys and Enter. Under each of theirs is the most change that it gives. Flip is a game by James Ernest, published by Cheapass Games.",
    ),
    h(
      "div.row.end",
      app.session.me && button("Take the lesson", () => app.go(learnAt("lesson"))),
      button("Got it", () => app.show(null), ".primary"),
    ),
  );
}

/** @param {string} legend @param {string} name @param {Record<string, string>} labels */
export function choice(legend, name, labels, usual = Object.keys(labels)[0]) {
  const options = Object.entries(labels).map(([value, label]) =>
    h("label", h("input", { type: "radio", name, value, checked: value === usual }), h("span", label)),
  );
  return h("fieldset", h("legend", legend), h("div.choice", options));
}

export function matchFields() {
  return [
    h(
      "div.row",
      field("Points to win", { name: "target", type: "number", min: 1, max: 500, value: 50 }),
      field("Dice each", { name: "dice", type: "number", min: 1, max: 9, value: 5 }),
    ),
    choice("Clock, with a few seconds added each move", "time", CLOCKS),
  ];
}

/** @param {Record<string, string>} values Of a form with `matchFields`. */
export function matchOptions({ target, dice, time, bot, rated }) {
  const [clock, increment] = time.split("+").map(Number);
  return {
    target: Number(target),
    dice: Number(dice),
    clock: clock || null,
    increment,
    bot,
    rated: rated === "yes",
  };
}

/** @param {App} app @param {string} heading @param {string} action @param {Child[]} fields @param {string} [player] Whom it challenges. */
function newTable(app, heading, action, fields, player) {
  const onsubmit = submit((values) => {
    const options = matchOptions(values);
    if (player) app.seek({ type: "challenge", player, options });
    else app.seek({ type: "create", game: "flip", private: values.listed !== "yes", options });
  });
  return h(
    "form",
    { onsubmit, key: heading },
    dialogTitle(heading),
    fields,
    matchFields(),
    dialogButtons(app, action),
  );
}

/** @param {App} app */
export function friendOptions(app) {
  const who = choice("Who may join", "listed", { no: "By invitation", yes: "Anyone" });
  return newTable(app, "A new table", "Get the link", [who, ratedChoice()]);
}

/** @param {App} app @param {import("./wire.js").Person} who */
export function challengeOptions(app, { name, player }) {
  return newTable(app, `Challenge ${isolate(name)}`, "Send", [ratedChoice()], player);
}

function ratedChoice() {
  return choice("Ratings", "rated", { yes: "Rated", no: "Just for fun" });
}

/** @param {App} app */
export function botOptions(app) {
  const levels = h(
    "select",
    { name: "bot" },
    h("option", { value: "auto" }, "Auto: it follows your results"),
    LEVELS.map((label, index) => h("option", { value: String(index + 1) }, `Level ${label}`)),
  );
  return newTable(app, "Play a bot", "Start", [h("label.field", h("span", "Level"), levels)]);
}

/** @param {App} app */
export function confirmResign(app) {
  const onsubmit = submit(() => {
    app.act("resign");
    app.show(null);
  });
  const advice = "Your opponent wins, and this cannot be undone.";
  return h(
    "form",
    { onsubmit },
    dialogTitle("Resign this match?"),
    h("p", advice),
    dialogButtons(app, "Resign"),
  );
}
