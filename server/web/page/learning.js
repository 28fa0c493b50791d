/** The way in to the screens under `#learn`, which are loaded only when one is first wanted. */

/** @import { App } from "./app.js" */

/** @type {typeof import("./studies.js") | undefined} */
let studies;
/** The address for which they were last asked for. @type {unknown} */
let askedFor;

/** The study that the address names, once it can be shown. @param {App} app */
export function studyOnShow(app) {
  if (app.route.learn && !studies && askedFor !== app.route) {
    askedFor = app.route;
    app.onceLoaded(import("./studies.js"), (module) => {
      studies = module;
      app.changed();
    });
  }
  return studies?.follow(app);
}
