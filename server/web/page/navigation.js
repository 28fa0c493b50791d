/** Keeps the browser's history in step with the screen, so that Back closes a dialog or goes back a screen. */

/** @import { View } from "./dom.js" */
/** @import { Route } from "./route.js" */
import { readRoute, writeRoute } from "./route.js";

export class Navigation {
  route = readRoute(location.hash);
  /** The screen that was on show before this one. @type {Route | null} */
  previous = null;
  /** @type {(() => View) | null} */
  dialog = null;
  // A dialog adds an entry for Back to take. A page can only take it back asynchronously, so it stays, to be
  // used again or stepped over.
  #onDialogEntry = Boolean(history.state?.dialog);
  #arrived;

  /** @param {() => void} arrived */
  constructor(arrived) {
    this.#arrived = arrived;
    addEventListener("popstate", () => {
      const sameScreen = writeRoute(readRoute(location.hash)) === writeRoute(this.route);
      if (this.#onDialogEntry && !this.dialog && sameScreen) history.back();
      this.#arrive();
    });
  }

  /** @param {Route} route */
  go(route, replace = false) {
    history[replace || this.#onDialogEntry ? "replaceState" : "pushState"](null, "", writeRoute(route));
    this.#arrive();
  }

  /** Gives the screen on show a new address. @param {Route} route */
  rewrite(route) {
    history.replaceState(history.state, "", writeRoute(route));
    this.route = route;
  }

  /** @param {(() => View) | null} dialog */
  show(dialog) {
    this.dialog = dialog;
    if (!dialog || this.#onDialogEntry) return;
    history.pushState({ ...history.state, dialog: true }, "");
    this.#onDialogEntry = true;
  }

  #arrive() {
    const route = readRoute(location.hash);
    if (writeRoute(route) !== writeRoute(this.route)) this.previous = this.route;
    this.route = route;
    this.dialog = null;
    this.#onDialogEntry = Boolean(history.state?.dialog);
    this.#arrived();
  }
}
