// The pages of one race: a site served from a folder, a list of URLs, or one of the bench's own workloads.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { htmlFilesIn } from '../sites/folder.js';
import type { Answer, Job } from './job.js';
import { WORKLOADS, type Workload, type WorkloadName } from './workloads.js';

export interface Course extends Pick<Job, 'urls' | 'schema' | 'ready' | 'source'> {
  workload: WorkloadName | 'site' | 'urls';
  title: string;
  /** The right answer, where the bench knows it. Otherwise it is Chromium's. */
  expected?(url: URL): Answer;
}

/** What the user asked to read. */
export type Reading = Partial<Pick<Job, 'schema' | 'ready'>> & { count?: number };

const SITE_PAGES = 100;
/** It takes in what the scripts of manuals add: buttons, titles and highlighting. */
const SITE_SCHEMA = { items: ['h1, h2, h3, pre, pre code span, a[href], button, [title]'] };
/** Search forms, indexes and source listings are not what a reader comes for. */
const NOT_AN_ARTICLE = /^_|^src\/|search|genindex/;

/** Whole sites with their scripts and styles, from the Debian packages of these names. */
const MANUALS = {
  'python3.11-doc': '/usr/share/doc/python3.11/html',
  'python-scrapy-doc': '/usr/share/doc/python-scrapy-doc/html',
};

export const MANUAL_PACKAGES = Object.keys(MANUALS);
export const installedManuals = (): string[] => Object.values(MANUALS).filter((folder) => existsSync(folder));

export function pagesIn(folder: string): string[] {
  const paths = htmlFilesIn(folder);
  const articles = paths.filter((path) => !NOT_AN_ARTICLE.test(path));
  return articles.length > 0 ? articles : paths;
}

/** Takes pages evenly from the whole site. A small site has its pages repeated, each time under another URL. */
export function siteCourse(folder: string, origin: string, reading: Reading): Course {
  const { count = SITE_PAGES, schema = SITE_SCHEMA, ready } = reading;
  const paths = pagesIn(folder);
  const urls = Array.from(
    { length: count },
    (_, n) => `${origin}/${paths[Math.floor((n * paths.length) / count)]}?n=${n}`,
  );
  const name = basename(basename(folder) === 'html' ? dirname(folder) : folder);
  const title =
    count > paths.length ? `${count} loads of ${name}'s ${paths.length} pages` : `${count} pages of ${name}`;
  return { workload: 'site', title, source: 'folder', urls, schema, ready };
}

export function listCourse(name: string, given: string[], { count, schema = SITE_SCHEMA, ready }: Reading): Course {
  const urls = [...new Set(given)].slice(0, count);
  return { workload: 'urls', title: `${urls.length} URLs of ${name}`, source: 'web', urls, schema, ready };
}

export const protocolOf = (name: WorkloadName): Workload['far'] => (WORKLOADS[name] as Workload).far;

export const hostsOf = (name: WorkloadName): number => (WORKLOADS[name] as Workload).hosts ?? 1;

export function ownCourse(name: WorkloadName, origins: string[], count: number | undefined): Course {
  const { schema, ready, path, expected, ...workload }: Workload = WORKLOADS[name];
  const pages = workload.fixed ? workload.pages : (count ?? workload.pages);
  const urls = Array.from({ length: pages }, (_, index) => `${origins[index % hostsOf(name)]}${path}${index}`);
  return {
    workload: name,
    title: workload.title(pages),
    source: workload.far ? 'far' : 'own',
    urls,
    schema,
    ready,
    expected,
  };
}
