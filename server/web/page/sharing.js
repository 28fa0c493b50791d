/** The ways to take a code elsewhere: a link to copy, and a command for the terminal. */

/** @import { App } from "./app.js" */
import { all, h } from "./dom.js";
import { button } from "./parts.js";
import { HOME } from "./route.js";

/** The link that was copied last. */
let copied = "";

/** Where others can reach this server. @param {App} app */
export function serverUrl(app) {
  return (app.session.me?.addresses?.[0]?.url ?? HOME.href).replace(/\/?$/, "/");
}

/** @param {App} app @param {string} flag */
export function command(app, flag) {
  const url = serverUrl(app);
  // A shell would take the brackets of an IPv6 address for a pattern.
  const host = url.includes("[") ? `"${url}"` : url;
  return h("code.command", "flip-client ", h("span", `--host ${host}`), " ", h("span", flag));
}

/** @param {App} app @param {string} label @param {string} url */
export function linkToCopy(app, label, url) {
  const onclick = async () => {
    const input = /** @type {HTMLInputElement} */ (all("input[readonly]").at(-1));
    input.select();
    // Plain http has no clipboard API.
    const done = await navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    if (done || document.execCommand("copy")) copied = url;
    app.tell(copied === url ? "Link copied." : "The link is selected, ready for you to copy.");
  };
  return [
    h(
      "div.row",
      h("label.field", h("span", label), h("input", { readonly: true, value: url })),
      h("button.primary", { onclick }, copied === url ? "Copied" : "Copy"),
      "share" in navigator && button("Share", () => navigator.share({ url }).catch(() => {})),
    ),
    app.session.me?.addresses?.[0]?.same_network_only &&
      h("p.quiet", "It works on the host’s own network only."),
  ];
}
