/** Covers the rounding of the server's clock, and the coarse timers of some browsers. */
const SLACK = 20;

/** The server's clock, from the Pong with the lowest round trip: that one can be off by the least. */
export class ServerClock {
  #best: { offset: number; roundTrip: number } | undefined;

  /** Nothing before the first sample. */
  timeAt(now: number): number | undefined {
    return this.#best && Math.round(now + this.#best.offset);
  }

  sample(serverMs: number, roundTrip: number, now: number): void {
    const offset = serverMs + roundTrip / 2 - now;
    const best = this.#best;
    // Delay cannot explain a wider gap. One clock has jumped, as a page's does when its device sleeps.
    const isOutdated = best && Math.abs(offset - best.offset) > (roundTrip + best.roundTrip) / 2 + SLACK;
    if (!best || isOutdated || roundTrip <= best.roundTrip) this.#best = { offset, roundTrip };
  }
}
