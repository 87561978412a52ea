import type { FetchOptions, FetchResult, Row } from '../fetch/types.js';
import type { BrowserOptions, Extractor } from '../page/types.js';

export const SCOPES = ['path', 'host', 'site', 'any'] as const;

/** How each page is read. */
export type PageReading<S extends Extractor | undefined = Extractor> = Omit<
  FetchOptions<S>,
  'screenshot' | 'pdf' | 'signal'
>;

/** Which pages are read, and how fast. */
export interface CrawlPolicy {
  /**
   * How far links are followed from a seed: under its folder, on its host (the default), on its domain with all
   * subdomains, or anywhere.
   */
  scope?: (typeof SCOPES)[number];
  /** When given, a found URL must match one of these patterns, where `*` matches anything. */
  include?: readonly string[];
  exclude?: readonly string[];
  /** Links to follow in a row. With 0, only the seeds and the entries of sitemaps are read. */
  maxDepth?: number;
  /** Stops after this many rows. */
  maxPages?: number;
  /** Pages at once. 16 by default. */
  concurrency?: number;
  /** Pages at once on one host. 6 by default. */
  hostConcurrency?: number;
  /** Milliseconds between pages of one host. A longer Crawl-delay in robots.txt wins. */
  delay?: number;
  /** Further tries of a page after a network fault or a status such as 429 or 503. 2 by default. */
  retries?: number;
}

/** Unlike in `createBrowser`, `obeyRobots` is on by default. */
export interface CrawlOptions<S extends Extractor | undefined = Extractor>
  extends CrawlPolicy,
    PageReading<S>,
    BrowserOptions {
  /** URLs of sitemaps. For the root of a site, lp takes those in its robots.txt, or else /sitemap.xml. */
  sitemaps?: readonly string[];
  /** A file that records the crawl. When it exists, the crawl goes on from there. */
  journal?: string;
  /** Hears of each URL that was found and gets no row. */
  onSkip?: (skip: Skip) => void;
  signal?: AbortSignal;
}

/** The rows of a crawl, as they finish. */
export interface Crawl<S extends Extractor | undefined = Extractor> extends AsyncGenerator<CrawlResult<S>, void> {
  /** Adds seeds, at any time before the crawl has ended. A URL that it knows already is left out. */
  add(urls: string | Iterable<string>): void;
  /** How many URLs were found and got no row, by reason. */
  readonly skipped: Partial<Record<SkipReason, number>>;
}

export interface CrawlDetails {
  /** How many links from a seed. */
  depth: number;
  /** The page or sitemap that led here. */
  foundOn?: string;
  title?: string;
  /** When the page was read, in ISO 8601. */
  time?: string;
  /** The SHA-256 of `content` and `data`, which changes when they do. */
  hash?: string;
  /** An earlier row's URL, whose page has the same text, links and images. */
  sameAs?: string;
}

export type CrawlResult<S extends Extractor | undefined = Extractor> = FetchResult<S> & CrawlDetails;

/** A page that was read with the crawl's login. Reading it again tells whether that login still holds. */
export interface Witness {
  url: string;
  offersLogout: boolean;
}

export interface Task {
  url: string;
  depth: number;
  isSitemap?: true;
  foundOn?: string;
  /** The user's URL that this task descends from. Absent on that URL itself. */
  seed?: string;
  /** The URL that the scope is measured from: where the seed ended after redirects. */
  root?: string;
  /** An earlier try may have sent a write, so this one must send none. */
  mayHaveWritten?: true;
  witness?: Witness;
}

/** What one try of a task gave. It is plain JSON, so that it can come from another machine. */
export interface Outcome {
  /** For a sitemap it is a row only if it holds an error. */
  result: Row & Pick<CrawlDetails, 'title' | 'time' | 'hash'>;
  sitemaps?: string[];
  /** Equal for pages with the same text, links and images. */
  digest?: string;
  /** Links that would end the crawl's login. */
  logoutLinks?: string[];
  /** Set when this page can serve as a witness. */
  witness?: Witness;
  /** The crawl has lost its login, and must stop. */
  lostLogin?: boolean;
  /** robots.txt itself could not be read, as opposed to a rule in it forbidding the page. */
  robotsFailed?: boolean;
  /** From robots.txt, in milliseconds. */
  crawlDelay?: number;
  /** The page sent a write, which loading it again would repeat. */
  wrote?: boolean;
}

/** Never rejects for a bad page: that is in the result's `error`. */
export type Visit = (task: Task, signal: AbortSignal) => Promise<Outcome>;

export type SkipReason =
  'robots' | 'duplicate' | 'not_a_page' | 'out_of_scope' | 'excluded' | 'too_deep' | 'trap' | 'logout';

/** A URL that lp found, and that gets no row. */
export interface Skip {
  url: string;
  reason: SkipReason;
}

/** One finished task. Replaying the steps of a crawl restores its frontier. */
export interface Step {
  /** The key of the task, and then that of the URL it was redirected to. */
  done: string[];
  found: Task[];
  row?: CrawlResult;
  skipped?: Skip[];
  content?: { digest: string; url: string };
  witness?: Witness;
}
