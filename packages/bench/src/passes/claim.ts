/** An objective that holds on one page, and on none of the changed ones. */
export interface Claim {
  page: string;
  objective: string;
  html: string;
  /** By the name of the change. */
  changed: Record<string, string>;
}
