import { tryUrl } from '@lp/net/url';
import type { Frontier } from './frontier.js';
import { keyOf, keyOfTask, LinkRules } from './scope.js';
import { leadsDeeper, sessionlessKey } from './traps.js';
import type { CrawlPolicy, CrawlResult, Outcome, Skip, SkipReason, Step, Task, Witness } from './types.js';

/** What a crawl has learned from its pages so far, and so what it makes of the next one. */
export class Findings {
  rows = 0;
  readonly #policy: CrawlPolicy & { links?: boolean };
  readonly #frontier: Frontier;
  readonly #rules: LinkRules;
  /** The keys of the links that were left, so that each is counted once. */
  readonly #left = new Set<string>();
  /** The first URL that had each digest. */
  readonly #contents = new Map<string, string>();
  readonly #sessionless = new Set<string>();
  readonly #witnesses = new Map<string, Witness>();

  constructor(policy: CrawlPolicy & { links?: boolean }, frontier: Frontier) {
    this.#policy = policy;
    this.#frontier = frontier;
    this.#rules = new LinkRules(policy);
  }

  witnessFor(url: string): Witness | undefined {
    return this.#witnesses.get(tryUrl(url)?.origin ?? '');
  }

  /** Takes in what a step says of later pages. */
  remember({ skipped = [], content, witness }: Pick<Step, 'skipped' | 'content' | 'witness'>): void {
    for (const { url } of skipped) this.#left.add(keyOf(url));
    if (content && !this.#contents.has(content.digest)) this.#contents.set(content.digest, content.url);
    if (content) this.#sessionless.add(sessionlessKey(content.digest, content.url));
    if (witness) this.#witnesses.set(new URL(witness.url).origin, witness);
  }

  conclude(task: Task, outcome: Outcome): Step {
    const { links, ...result } = outcome.result;
    const key = keyOfTask(task);
    const finalKey = task.isSitemap ? key : keyOf(result.url);
    const digest = result.error ? undefined : outcome.digest;
    const sameAs = digest && this.#contents.get(digest);
    const reason = this.#skipReason(task, outcome, finalKey, sameAs);
    // What lies outside one seed's scope may be inside another's.
    const done = key === finalKey || reason === 'out_of_scope' ? [key] : [key, finalKey];
    for (const each of done) this.#frontier.markDone(each);
    if (reason) return { done, found: [], skipped: [{ url: task.url, reason }] };

    const step: Step = { done, ...this.#discover(task, outcome) };
    if (digest) step.content = { digest, url: result.url };
    const known = this.witnessFor(result.url);
    if (outcome.witness && (!known || outcome.witness.offersLogout > known.offersLogout))
      step.witness = outcome.witness;
    this.remember(step);
    if (task.isSitemap && !result.error) return step;
    this.rows++;
    const { depth, foundOn } = task;
    const more = { ...(this.#policy.links && { links }), ...(foundOn && { foundOn }), ...(sameAs && { sameAs }) };
    return { ...step, row: { ...result, depth, ...more } as CrawlResult };
  }

  /** A URL that the user gave always gets a row. One that lp found gets none for these reasons. */
  #skipReason(task: Task, outcome: Outcome, finalKey: string, sameAs: string | undefined): SkipReason | undefined {
    const { error, status, url, links = [] } = outcome.result;
    if (!task.seed || task.isSitemap) return undefined;
    if (error?.code === 'robots' && status === null && !outcome.robotsFailed) return 'robots';
    if (error?.code === 'unsupported_type') return 'not_a_page';
    if (error?.code === 'logged_out') return undefined;
    if (this.#frontier.isDone(finalKey)) return 'duplicate';
    if (outcome.digest && this.#sessionless.has(sessionlessKey(outcome.digest, url))) return 'trap';
    if (sameAs && task.foundOn && leadsDeeper(url, task.foundOn, links)) return 'trap';
    return keyOfTask(task) === finalKey ? undefined : this.#rules.outside(new URL(url), tryUrl(task.root ?? ''));
  }

  #discover(task: Task, { result, sitemaps = [], logoutLinks = [] }: Outcome): Pick<Step, 'found' | 'skipped'> {
    const { url: foundOn, links = [] } = result;
    const seed = task.seed ?? task.url;
    const root = task.isSitemap ? undefined : (task.root ?? foundOn);
    const depth = task.isSitemap ? 0 : task.depth + 1;
    const isTooDeep = depth > (this.#policy.maxDepth ?? Number.POSITIVE_INFINITY);
    const rootUrl = tryUrl(root ?? '');
    const found = sitemaps
      .filter((url) => /^https?:/.test(url))
      .map((url): Task => ({ url, depth: 0, isSitemap: true, foundOn, seed }))
      .filter((each) => this.#frontier.add(each));
    const skipped = new Map<string, Skip>();
    for (const link of links) {
      const url = this.#rules.pageOf(link);
      if (!url) continue;
      const key = keyOf(url.href);
      if (this.#frontier.has(key)) continue;
      const reason = logoutLinks.includes(link) ? 'logout' : this.#rules.refusal(url, rootUrl);
      const next = { url: url.href, depth, foundOn, seed, root };
      if (!reason && !isTooDeep && this.#frontier.add(next)) found.push(next);
      else if (!this.#left.has(key)) skipped.set(key, { url: url.href, reason: reason ?? 'too_deep' });
    }
    return { found, skipped: [...skipped.values()] };
  }
}
