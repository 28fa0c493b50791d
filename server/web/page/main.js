/** Starts the page, and keeps the document, its title, the focus, sounds and screen readers in step with the app. */

/** @import { Room } from "./room.js" */
import { App } from "./app.js";
import { all, patch } from "./dom.js";
import { studyOnShow } from "./learning.js";
import { withMotion } from "./motion.js";
import { page } from "./screens.js";
import { allowSounds, sound } from "./sounds.js";
import { guardTaps, watchLastTap } from "./taps.js";
import { narration, summons, title } from "./words.js";

const TICK_MS = 250;
const SPOKEN_LINES_KEPT = 6;
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const [root, spoken] = all("#page, #spoken");
const dialog = /** @type {HTMLDialogElement} */ (all("dialog")[0]);
const app = new App(redraw);
/** @type {{ room?: Room, dice?: unknown, phase?: string, awaiting: number }} */
let drawn = { awaiting: 0 };
/** @type {string[]} */
let narrated = [];
let due = false;

/** Draws once for all the changes of one event. Drawing can itself raise events, such as a blur. */
function redraw() {
  if (!due) queueMicrotask(render);
  due = true;
}

function render() {
  due = false;
  const study = studyOnShow(app);
  const room = study?.board ?? app.room;
  const [focused, heading, usual] = [document.activeElement, all("h1")[0], all("[data-usual]")[0]];
  const draw = () => patch(root, page(app, study));
  if (room?.dice === drawn.dice) draw();
  else withMotion(draw);
  root.toggleAttribute("data-offline", app.session.lost);
  drawDialog();

  const newScreen = !heading.isConnected;
  const typing = focused?.isConnected && focused.matches("input");
  if (newScreen) scrollTo(0, 0);
  if (!focused?.isConnected || (newScreen && !typing)) all("[data-focus]")[0]?.focus({ preventScroll: true });
  if (!usual && !typing) all("[data-usual]")[0]?.focus({ preventScroll: true });
  watchLastTap();

  document.title = [status(study?.title), "Flip"].filter(Boolean).join(" · ");
  const news = study?.narration ?? (room ? narration(room) : []);
  announce([...news, ...app.calling.map((it) => `${summons(it)}.`)]);
  const awaiting =
    [...app.rooms.values()].filter(({ awaitsMe }) => awaitsMe).length + app.company.challenges.length;
  const now = { room, dice: room?.dice, phase: room?.state.game?.phase, awaiting };
  if (!app.identity.stored.silent) soundChange(now);
  drawn = now;
}

/** @param {string} [studying] */
function status(studying) {
  if (app.session.lost) return "Offline";
  if (app.company.challenges.length && !app.isPlaying) return "● A challenge";
  return app.awaited ? "● Your turn" : (studying ?? (app.room && title(app.room)));
}

/** @param {typeof drawn} now */
function soundChange({ room, dice, phase, awaiting }) {
  const sameRoom = room && room === drawn.room;
  if (sameRoom && phase !== drawn.phase && phase?.endsWith("_over"))
    sound(room.state.game?.winner === room.seat ? "win" : "end");
  else if (awaiting > drawn.awaiting) sound("turn");
  else if (sameRoom && dice !== drawn.dice) sound("move");
}

function drawDialog() {
  const view = app.navigation.dialog?.();
  if (!view && dialog.open) dialog.close();
  const shown = dialog.firstChild;
  patch(dialog, view ? [view] : []);
  if (dialog.open && shown !== dialog.firstChild) all("[autofocus]", dialog)[0]?.focus();
  if (view && !dialog.open) dialog.showModal();
}

/** The dialog is also the target of a press on its own scrollbar. @param {MouseEvent} event */
function onBackdrop({ target, x, y }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  return target === dialog && (x < left || x > right || y < top || y > bottom);
}

/** @param {string[]} parts */
function announce(parts) {
  const news = parts.filter((part) => part && !narrated.includes(part));
  narrated = parts;
  if (!news.length) return;
  spoken.appendChild(document.createElement("p")).append(news.join(" "));
  if (spoken.children.length > SPOKEN_LINES_KEPT) spoken.children[0].remove();
}

/** The arrow keys go round whatever can be tapped on the table. @param {KeyboardEvent} event */
function steer(event) {
  const step = ARROWS[event.key];
  const from = /** @type {HTMLElement} */ (event.target);
  if (!step || event.altKey || event.metaKey || (from !== document.body && !from.closest(".table"))) return;
  const stops = all(".table button:not([aria-disabled])");
  if (!stops.length) return;
  event.preventDefault();
  const index = stops.indexOf(from);
  stops.at((index < 0 ? Math.min(step, 0) : index + step) % stops.length)?.focus();
}

guardTaps();
addEventListener("keydown", steer);
for (const type of ["click", "keydown"])
  addEventListener(type, () => app.identity.stored.silent || allowSounds());
dialog.addEventListener("cancel", () => app.show(null));
dialog.addEventListener("close", () => dialog.open || app.show(null));
dialog.addEventListener("mousedown", (press) => {
  dialog.onclick = (release) => void (onBackdrop(press) && onBackdrop(release) && app.show(null));
});
// A page that the Back button thaws has missed what other tabs have stored since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
setInterval(() => app.room?.ticking && redraw(), TICK_MS);
render();
app.session.connect();
