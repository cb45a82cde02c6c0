export interface Update<Entry extends { id: unknown }> {
  part: { reset: boolean; more: boolean };
  changed: Entry[];
  gone: Entry['id'][];
}

/** Gathers the parts of a list's updates and applies them together. */
export class WatchedList<Entry extends { id: unknown }> {
  readonly entries = new Map<Entry['id'], Entry>();

  #watched = false;
  #following = false; // A whole list has begun, so changes make sense.
  #parts: Update<Entry>[] = [];

  constructor(private readonly changed: (entries: ReadonlyMap<Entry['id'], Entry>) => void) {}

  /** Updates that were already on their way when a list was given up are ignored. */
  setWatched(watched: boolean): void {
    this.#watched = watched;
    if (watched) return;
    this.#following = false;
    this.#parts = [];
    if (this.entries.size === 0) return;
    this.entries.clear();
    this.changed(this.entries);
  }

  take(update: Update<Entry>): void {
    if (this.#watched && update.part.reset) {
      this.#following = true;
      this.#parts = [];
    }
    if (!this.#following) return;
    this.#parts.push(update);
    if (update.part.more) return;
    for (const part of this.#parts.splice(0)) this.#apply(part);
    this.changed(this.entries);
  }

  #apply({ part, changed, gone }: Update<Entry>): void {
    if (part.reset) this.entries.clear();
    for (const entry of changed) this.entries.set(entry.id, entry);
    for (const id of gone) this.entries.delete(id);
  }
}
