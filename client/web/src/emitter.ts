import type { Events } from './values.js';

export type Handler<Name extends keyof Events> = (detail: Events[Name]) => void;

export class Emitter {
  readonly #handlers = new Map<keyof Events, Set<Handler<never>>>();

  on<Name extends keyof Events>(name: Name, handler: Handler<Name>): () => void {
    const handlers = this.#handlers.get(name) ?? new Set();
    this.#handlers.set(name, handlers.add(handler));
    return () => void handlers.delete(handler);
  }

  /** As in the DOM, a handler added meanwhile waits for the next event, and one removed is not called. */
  emit<Name extends keyof Events>(name: Name, detail: Events[Name]): void {
    const handlers = this.#handlers.get(name) as Set<Handler<Name>> | undefined;
    for (const handler of [...(handlers ?? [])]) {
      if (handlers?.has(handler)) callGuarded(handler, detail);
    }
  }
}

/** What a handler throws reaches the page as an uncaught error, and holds up no other event. */
function callGuarded<Detail>(handler: (detail: Detail) => void, detail: Detail): void {
  try {
    handler(detail);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}
