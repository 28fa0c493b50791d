/** A player's name, the other players of this browser, and the ways to their other devices. */

/** @import { App } from "./app.js" */
/** @import { Player } from "./storage.js" */
import { h } from "./dom.js";
import { button, dialogButtons, dialogTitle, field, person, row, submit } from "./parts.js";
import { withRecords } from "./people.js";
import { readRoute } from "./route.js";
import { count, look } from "./words.js";

export const BAD_NAME = "That name will not do. Try one with letters in it.";

/** @param {string} value */
export function nameField(value) {
  return field("Your name", {
    name: "name",
    value,
    maxlength: 32,
    autocomplete: "nickname",
    "data-focus": true,
  });
}

/** @param {App} app */
export function account(app) {
  const { identity, session } = app;
  const onsubmit = submit(async ({ name }) => {
    if (!look(name)) app.complain(BAD_NAME);
    else if (!(await app.send({ type: "rename", name })).refusal) app.show(null);
  });
  const devices = (/** @type {"linkDevice" | "listDevices"} */ dialog) => () =>
    app.onceLoaded(import("./devices.js"), (module) => module[dialog](app));
  const admin = (/** @type {"eraseSelf" | "listPlayers"} */ dialog) => () =>
    app.onceLoaded(import("./admin.js"), (module) => module[dialog](app));
  const others = playerList(app, identity.others, (player) => [
    button("Switch", () => app.playAs(player), ".small"),
    button("As guest", () => app.playAsGuest(player), ".small"),
  ]);
  return h(
    "form.account",
    { onsubmit },
    dialogTitle(identity.isGuest ? "You, a guest in this tab" : "You"),
    nameField(session.me?.name ?? ""),
    h(
      "div.row.even",
      button("Link another device", devices("linkDevice")),
      button("Your devices", devices("listDevices")),
      button("Blocked players", () => withRecords(app, (module) => module.listBlocked(app))),
      button("Play as a guest", () => app.playAsGuest()),
    ),
    identity.others.length > 0 && h("div", h("h3", "Also in this browser"), others),
    h(
      "div.row.even",
      session.me?.features?.includes("admin") && button("Host’s tools", admin("listPlayers"), ".plain"),
      button("Erase me", admin("eraseSelf"), ".plain"),
    ),
    dialogButtons(app, "Save"),
  );
}

/** @param {App} app @param {Player[]} players @param {(player: Player) => import("./dom.js").Child[]} actions */
export function playerList(app, players, actions) {
  const known = (/** @type {Player} */ { id, name }) => ({ player: id ?? "", name });
  const company = app.identity.stored.players.map(known);
  const rows = players.map((player) => {
    const seated = player.rooms.includes(app.route.code) ? ", this one among them" : "";
    const tables = player.rooms.length
      ? `${count(player.rooms.length, "table")} lately${seated}`
      : "No tables yet";
    return row(player.key, [person(known(player), company)], tables, ...actions(player));
  });
  return h("ul", rows);
}

/** @param {App} app */
export function enterDeviceCode(app) {
  const onsubmit = submit(({ code }) => {
    const route = readRoute(code);
    if (route.link) app.go(route);
    else app.complain("A device code has 15 digits.");
  });
  return h(
    "form",
    { onsubmit },
    dialogTitle("Be the same player here"),
    h(
      "p",
      "On your other device, tap your name and then Link another device. In a terminal, type ",
      h("code", "link"),
      ".",
    ),
    field("Device code", { name: "code", inputmode: "numeric", autocomplete: "off" }),
    dialogButtons(app, "Continue"),
  );
}
