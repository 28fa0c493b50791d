/** A table that waits for its second player, and the ways to bring one. */

/** @import { App } from "./app.js" */
/** @import { Room } from "./room.js" */
import { all, h } from "./dom.js";
import { BOT_LEVELS, button, cube, heading, ornament } from "./parts.js";
import { HOME, LOBBY } from "./route.js";
import { nameAt, terms } from "./words.js";

/** Where others can reach this server. @param {App} app */
function serverUrl(app) {
  return (app.session.me?.addresses?.[0]?.url ?? HOME.href).replace(/\/?$/, "/");
}

/** @param {App} app */
export function joinCommand(app) {
  const url = serverUrl(app);
  // A shell would take the brackets of an IPv6 address for a pattern.
  const host = url.includes("[") ? `"${url}"` : url;
  return h(
    "code.command",
    "flip-client ",
    h("span", `--host ${host}`),
    " ",
    h("span", `--join ${app.route.code}`),
  );
}

/** @param {App} app @param {Room} room */
export function invitation(app, room) {
  const { options, room: code } = room.state;
  const dice = h("div.banner", ornament(cube(2), cube(6), cube(3)));
  if (room.seat === null) {
    const sit = button("Take the empty seat", () => app.go({ code }, { replace: true }), ".primary");
    return h(
      "section.card.waiting",
      dice,
      heading(`${nameAt(room, 0)} is waiting`),
      h("p", terms(options)),
      sit,
    );
  }
  const url = `${serverUrl(app)}#${code}`;
  const share = () => navigator.share({ url }).catch(() => {});
  const giveUp = () => {
    app.act("leave");
    app.go(LOBBY, { replace: true });
  };
  return h(
    "section.card.waiting",
    dice,
    heading(room.state.private ? "Invite a friend" : "Waiting for a player"),
    h("p.quiet", terms(options), room.state.private ? " · Private" : " · Listed in the lobby"),
    h(
      "div.row",
      h("label.field", h("span", "Send this link"), h("input", { id: "link", readonly: true, value: url })),
      button("Copy", () => copyLink(app), ".primary"),
      "share" in navigator && button("Share", share),
    ),
    app.session.me?.addresses?.[0]?.same_network_only &&
      h("p.quiet", "It works on the host’s own network only."),
    h("h2", "Or read out the code"),
    h("p.code", `${code.slice(0, 4)} ${code.slice(4)}`),
    h("h2", "Or, from a terminal"),
    joinCommand(app),
    h("h2", "Or give the seat to a bot"),
    h(
      "div.row.even",
      Object.entries(BOT_LEVELS).map(([level, label]) => button(label, () => app.act("add_bot", { level }))),
    ),
    button("Close this table", giveUp, ".plain"),
  );
}

/** @param {App} app */
async function copyLink(app) {
  const input = /** @type {HTMLInputElement} */ (all("#link")[0]);
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    // Plain http has no clipboard API.
    if (!document.execCommand("copy")) return app.tell("The link is selected, ready for you to copy.");
  }
  app.tell("Link copied.");
}
