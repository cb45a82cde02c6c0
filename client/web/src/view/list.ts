import { Parts, type Part } from './parts.js';

export interface Update<Entry extends { id: unknown }> extends Part {
  changed: Entry[];
  gone: Entry['id'][];
}

/** Gathers the parts of a list's updates and applies them together. */
export class WatchedList<Entry extends { id: unknown }> {
  readonly entries = new Map<Entry['id'], Entry>();

  #parts: Parts<Update<Entry>> | undefined; // While the list is watched.

  constructor(private readonly changed: (entries: ReadonlyMap<Entry['id'], Entry>) => void) {}

  /** Updates that were already on their way when a list was given up are ignored. */
  setWatched(watched: boolean): void {
    this.#parts = watched ? (this.#parts ?? new Parts()) : undefined;
    if (watched || this.entries.size === 0) return;
    this.entries.clear();
    this.changed(this.entries);
  }

  take(update: Update<Entry>): void {
    const parts = this.#parts?.add(update);
    if (!parts) return;
    for (const part of parts) this.#apply(part);
    this.changed(this.entries);
  }

  #apply({ part, changed, gone }: Update<Entry>): void {
    if (part.reset) this.entries.clear();
    for (const entry of changed) this.entries.set(entry.id, entry);
    for (const id of gone) this.entries.delete(id);
  }
}
