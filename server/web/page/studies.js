/** Opens the study that an address under `#learn` names, and closes the one before. */

/** @import { App } from "./app.js" */
/** @import { Study } from "./study.js" */
import { AnalysisBoard } from "./analysis.js";
import { GuidedGame } from "./lesson.js";
import { Overview } from "./overview.js";
import { Puzzles } from "./puzzles.js";
import { OFFLINE } from "./requests.js";
import { MatchReview } from "./review.js";

/** @type {Map<string, typeof Study>} */
const STUDIES = new Map(
  Object.entries({
    analysis: AnalysisBoard,
    try: AnalysisBoard,
    lesson: GuidedGame,
    puzzles: Puzzles,
    review: MatchReview,
  }),
);

/** @type {Study | undefined} */
let study;

await new Promise((onload, onerror) => {
  const props = { rel: "stylesheet", href: "study.css", onload, onerror };
  document.head.append(Object.assign(document.createElement("link"), props));
});

/** @param {App} app */
export function follow(app) {
  const { me, barrier, online } = app.session;
  const address = me && !barrier ? app.route.learn : undefined;
  if (address === study?.address && !(online && study?.failure === OFFLINE)) return study;
  study?.close();
  if (!address) return (study = undefined);
  const path = address.split("/").slice(1);
  const opened = new (STUDIES.get(path[0]) ?? Overview)(app, address);
  opened.run(() => opened.open(path));
  return (study = opened);
}
