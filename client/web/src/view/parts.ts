export interface Part {
  part: { reset: boolean; more: boolean };
}

/** Gathers the packets of one update. A Reset discards what a lost link left unfinished. */
export class Parts<Update extends Part> {
  #gathered: Update[] | undefined; // Nothing until a Reset, before which changes make no sense.

  /** The whole update, once this is its last packet. */
  add(update: Update): Update[] | undefined {
    if (update.part.reset) this.#gathered = [];
    this.#gathered?.push(update);
    return update.part.more ? undefined : this.#gathered?.splice(0);
  }
}
