/** When a page counts as ready. `dom` and `browser` follow the same rule, so that they give the same answer. */
export const READINESS = {
  /** A timeout is waited for when it is due within this many milliseconds. */
  shortTimerMs: 500,
  /** Timers, intervals and frame callbacks stop counting after this many in a chain changed no content. */
  idleChain: 3,
  /** A chain that keeps changing content, such as a clock, counts for this long. */
  busyChainMs: 1000,
  /** An open request is waited for until it is this old. */
  youngRequestMs: 3000,
  /** Nothing holds a read for longer than this after the load event or an action. */
  boundMs: 8000,
} as const;

export const STILL_BUSY = `The page was still at work after ${READINESS.boundMs / 1000} seconds, so it may be incomplete.`;
