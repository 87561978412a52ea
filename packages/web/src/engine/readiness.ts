/** When a page counts as ready. `dom` and `browser` follow the same rule, so that they give the same answer. */
export const READINESS = {
  /** A timeout is waited for when it is due within this many milliseconds. */
  shortTimerMs: 500,
  /** Timers, intervals and frame callbacks stop counting after this many in a chain changed no content. */
  idleChain: 3,
  /** A chain that keeps changing content, such as a clock, counts for this long. */
  busyChainMs: 1000,
  /** An engine waits for a request until it is this old. After that it reports it, and `Page` decides. */
  youngRequestMs: 500,
  /** A database, worker or decoder that owes an answer counts for this long. */
  taskMs: 3000,
  /** No tasks hold a read for longer than this after the load event or an action. */
  boundMs: 8000,
  /** `Page` waits this long for a slow request, or for a timer while the page says that it is busy. */
  patienceMs: 15_000,
} as const;
