/** The screens that stand between a visitor and the server: who they are, and whether they may come in. */

/** @import { App } from "./app.js" */
/** @import { Refusal } from "./wire.js" */
import { BAD_NAME, enterDeviceCode, nameField, playerList } from "./account.js";
import { h } from "./dom.js";
import { button, field, heading, panel, problem, submit } from "./parts.js";
import { LOBBY } from "./route.js";
import { isolate } from "./words.js";

/** @param {App} app @param {Refusal} barrier */
export function blocked(app, { code, message }) {
  const reconnect = () => app.session.connect();
  switch (code) {
    case "bad_password":
      return askPassword(app);
    case "no_choice":
      return askWhich(app);
    case "replaced":
      return panel(
        code,
        heading("You are playing elsewhere"),
        h("p", "An older page or program has taken over, with your seats."),
        button("Play here instead", reconnect, ".primary"),
      );
    case "signed_out":
      return panel(
        code,
        heading("This device was signed out"),
        h("p", "That was done from another of your devices."),
        button("Enter a device code", () => app.show(enterDeviceCode), ".primary"),
        button("Start afresh", reconnect),
      );
    case "banned":
      return panel(code, heading("You cannot come in"), h("p", message), button("Try again", reconnect));
    case "erased":
      return panel(
        code,
        heading("You are erased"),
        h("p", "This server and this browser no longer know you."),
        button("Start afresh", reconnect),
      );
    case "unsupported_protocol":
      return panel(
        code,
        heading("This page is out of date"),
        button("Reload", () => location.reload(), ".primary"),
      );
    default:
      return askName(app, Boolean(message));
  }
}

/** Anyone can send such a link, so it does nothing until the visitor agrees. @param {App} app @param {string} code */
export function askToLink(app, code) {
  const { player } = app.identity;
  const decline = () => app.go(LOBBY, { replace: true });
  if (app.session.badLink === code) {
    return panel(
      "bad code",
      heading("That code does not work"),
      h("p", "It is mistyped, used already or too old. Ask your other device for a new one."),
      button("Go to the lobby", decline),
    );
  }
  return panel(
    "link",
    heading("Link this device?"),
    h(
      "p",
      "This browser becomes the player who made the code. Go on only if that is you, on another device.",
    ),
    player && h("p.quiet", `${isolate(player.name)} stays in this browser, and you can switch back.`),
    button("Link this device", () => app.session.link(code), ".primary"),
    button("Not now", decline),
  );
}

/** @param {App} app */
function askWhich(app) {
  return panel(
    "which",
    heading("Which player are you?"),
    h("p", "This browser holds several. None is lost: tap your name in the lobby to switch."),
    playerList(app, app.identity.stored.players, (player) => [
      button("Choose", () => app.playAs(player), ".small"),
    ]),
  );
}

/** @param {App} app */
function askPassword(app) {
  const onsubmit = submit(({ password }) => app.session.usePassword(password));
  return panel(
    "password",
    h("h1", "This server has a password"),
    app.identity.stored.password
      ? problem("That password was not right.")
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
  const { identity, route } = app;
  const onsubmit = submit(({ name }) => {
    identity.newName = name;
    app.session.connect();
  });
  const usual = identity.stored.players.find(({ key }) => key === identity.stored.current);
  return panel(
    refused ? "another name" : "name",
    h("h1", identity.isGuest ? "Play as a guest" : route.code ? "You’re invited to Flip" : "Welcome to Flip"),
    h(
      "p",
      identity.isGuest
        ? "This tab alone becomes another player, who can play the one in your other tabs."
        : "A dice game for two that takes a minute to learn. Flip your dice, play theirs, and be the last one holding any.",
    ),
    refused && problem(BAD_NAME),
    h(
      "form",
      { onsubmit },
      nameField(identity.newName),
      h("button.primary", route.watching ? "Watch" : route.code ? "See the table" : "Play"),
    ),
    identity.isGuest && usual
      ? button("Cancel", () => app.playAs(usual), ".plain")
      : button("I play on another device", () => app.show(enterDeviceCode), ".plain"),
  );
}
