/** The dialogs that link another device and list a player's devices. They are loaded when first asked for. */

/** @import { App } from "./app.js" */
/** @import { Device } from "./wire.js" */
import { h } from "./dom.js";
import { button, dialogTitle, problem, row } from "./parts.js";
import { qrPicture } from "./qr.js";
import { command, linkToCopy, serverUrl } from "./sharing.js";
import { count, date } from "./words.js";

/** @param {App} app @param {string} type Of the request. @param {string} answer Of its answer. */
async function fetchOne(app, type, answer, fields = {}) {
  return (await app.send({ type, ...fields })).replies.find((reply) => reply.type === answer);
}

/** @param {App} app */
const wayOut = (app) =>
  h(
    "div.row.end",
    problem(app.problem),
    button("Done", () => app.show(null), ".primary"),
  );

/** @param {App} app */
export async function linkDevice(app) {
  const answer = await fetchOne(app, "link_device", "device_code");
  if (answer && app.navigation.dialog)
    showCode(app, answer, "Whoever uses this becomes you, so keep it to yourself.");
}

/** @param {App} app @param {{ code: string, seconds: number }} answer @param {string} warning */
export function showCode(app, answer, warning) {
  const url = `${serverUrl(app)}#link=${answer.code}`;
  const picture = qrPicture(url);
  const life = count(Math.round(answer.seconds / 60), "minute");
  app.show(() =>
    h(
      "div.linking",
      dialogTitle("Link another device", true),
      h("p", `${warning} It works once, within ${life}.`),
      picture,
      h("p.code", answer.code),
      linkToCopy(app, "Or open this link there", url),
      command(app, `--link ${answer.code}`),
      wayOut(app),
    ),
  );
}

/** @param {App} app @param {string} [signingOut] */
export async function listDevices(app, signingOut) {
  const answer = await fetchOne(app, signingOut ? "sign_out" : "get_devices", "devices", {
    device: signingOut,
  });
  if (!answer || !app.navigation.dialog) return;
  const line = (/** @type {Device} */ it) =>
    row(
      it.device,
      [h("bdi", it.label || "Your first device")],
      [it.added && `Added ${date(it.added)}`, it.seen && `last used ${date(it.seen)}`]
        .filter(Boolean)
        .join(" · "),
      it.current
        ? h("span.badge", "this one")
        : button("Sign out", () => app.show(() => confirm(app, it)), ".small"),
    );
  app.show(() =>
    h("div.devices", dialogTitle("Your devices", true), h("ul", answer.devices.map(line)), wayOut(app)),
  );
}

/** @param {App} app @param {Device} it */
function confirm(app, { device, label }) {
  return h(
    "div.confirm",
    dialogTitle("Sign this device out?", true),
    h("p", h("bdi", label || "It"), " stops being you, until you link it again."),
    h(
      "div.row.end",
      problem(app.problem),
      button("Cancel", () => listDevices(app)),
      button("Sign out", () => listDevices(app, device), ".primary"),
    ),
  );
}
