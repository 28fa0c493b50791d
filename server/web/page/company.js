/** What the page knows of other players: who is online, and who has challenged this one. */

/** @import { Challenge, Players, Request } from "./wire.js" */
import { isolate } from "./words.js";

export class Company {
  /** The first page of everyone, which the server keeps fresh. @type {Players | null} */
  online = null;
  /** Another page, or a search, shown in its place. @type {Players | null} */
  found = null;
  /** Those received, oldest first. @type {Challenge[]} */
  challenges = [];
  /** Of those whom this player has challenged, by id. @type {Map<string, string>} */
  #names = new Map();
  #following = false;
  #listener;

  /** @param {{ ask(request: Request): void, tell(text: string): void, isPlaying(): boolean }} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** @param {boolean} follow */
  follow(follow) {
    if (follow || this.#following) this.#listener.ask({ type: "get_players", follow });
    this.#following = follow;
    this.found = null;
  }

  /** @param {number} page @param {string} [name] */
  turnTo(page, name) {
    if (page === 1 && !name) this.found = null;
    this.#listener.ask({ type: "get_players", page, name: name || undefined });
  }

  /** A name for use at the start of a sentence. @param {string} player */
  challenged(player) {
    return isolate(this.#names.get(player) ?? "The other player");
  }

  /** @param {any} message */
  hear(message) {
    if (message.type === "welcome") this.challenges = [];
    else if (message.type === "challenges") this.#sawChallenges(message);
    else if (message.type === "players" && (message.page > 1 || message.name)) this.found = message;
    else if (message.type === "players") this.online = message;
  }

  /** @param {{ received: Challenge[], sent: Challenge[] }} open */
  #sawChallenges({ received, sent }) {
    for (const { player, name } of sent) this.#names.set(player, name);
    const news = received.find(({ room }) => !this.challenges.some((known) => known.room === room));
    if (news && this.#listener.isPlaying())
      this.#listener.tell(`${isolate(news.name)} challenges you. Answer in the lobby, or after this match.`);
    this.challenges = received;
  }
}
