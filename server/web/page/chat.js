/** A room's chat. */

/** @import { App } from "./app.js" */
/** @import { Room } from "./room.js" */
import { h } from "./dom.js";
import { submit } from "./parts.js";
import { personLink } from "./people.js";
import { look } from "./words.js";

/** @param {App} app @param {Room} room */
export function chat(app, room) {
  const { muted } = app.identity.stored;
  const request = { type: "chat", room: room.state.room };
  const unsent = app.session.online ? [] : app.session.requests.matching(request);
  const said = [...room.earlierChat, ...room.chat];
  const company = [...room.state.seats, ...said];
  const lines = said
    .filter(({ player }) => !muted || player === room.player)
    .map((line) =>
      h(
        "p.line",
        { "data-mine": line.player === room.player },
        personLink(app, line, company),
        " ",
        h("bdi", line.text),
      ),
    );
  const toggleMute = () => {
    app.identity.keep({ muted: !muted });
    app.tell("");
  };
  const type = (/** @type {string} */ text) => {
    room.draft = text;
    app.changed();
  };
  const onsubmit = submit(async ({ text }) => {
    if (!look(text)) return text.trim() && app.tell("There is nothing to see in that message.");
    type("");
    const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
    const { refusal } = await app.send({ ...request, text, key });
    if (refusal) type(`${text} ${room.draft}`.trim());
  });
  return h(
    "section.card.chat",
    h("div.row", h("h2", "Chat"), h("button.small", { onclick: toggleMute }, muted ? "Unmute" : "Mute")),
    h(
      "div.lines",
      { role: "log", "aria-label": "Chat", tabindex: 0 },
      h(
        "div",
        lines,
        unsent.map(({ text }) =>
          h("p.line", { "data-mine": true }, h("span.person", "Waiting to be sent"), h("bdi", `${text}`)),
        ),
        muted
          ? h("p.quiet", "The others are muted.")
          : !lines.length && !unsent.length && h("p.quiet", "Nobody has said anything yet."),
      ),
    ),
    room.seat === null &&
      room.state.rated &&
      room.state.status === "playing" &&
      h("p.quiet", "The players see what spectators say once their rated match is over."),
    h(
      "form.row",
      { onsubmit },
      h("input", {
        name: "text",
        value: room.draft,
        oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => type(target.value),
        "aria-label": "Message",
        placeholder: "Say something",
        maxlength: 500,
        autocomplete: "off",
      }),
      h("button", "Send"),
    ),
  );
}
