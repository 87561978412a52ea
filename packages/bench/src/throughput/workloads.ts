import { FAR_LATENCY_MS, FAR_SCRIPTS } from '../sites/far.js';
import { productOf } from '../sites/shop.js';
import type { Answer } from './job.js';

/** The part of lp's extract schema that every contender implements. */
export type FlatSchema = Record<string, string | [string] | [{ selector: string; attr: 'href' }]>;

export interface Workload {
  /** What a number of its pages are called. */
  title(pages: number): string;
  pages: number;
  /** The path of a page, before its number. */
  path: string;
  schema: FlatSchema;
  /** Set when the pages need their scripts. */
  ready?: string;
  /** How many sites the pages are spread over. */
  hosts?: number;
  /** Set for the pages that come over TLS from a distant server, with the protocol that it speaks. */
  far?: 'http/1.1' | 'h2';
  /** Its number of pages is what it measures, so `--count` leaves it alone. */
  fixed?: boolean;
  /** The right answer, where the bench knows it. Otherwise it is Chromium's. */
  expected?(url: URL): Answer;
}

const article = {
  path: '/article/',
  schema: { title: 'title', headings: ['h1, h2'], links: [{ selector: 'a[href]', attr: 'href' }] },
} satisfies Partial<Workload>;

const product = {
  path: '/product/',
  ready: '.review',
  schema: {
    name: '#name',
    price: '#price',
    features: ['#features li'],
    related: [{ selector: '#related a', attr: 'href' }],
    reviews: ['.review p'],
  },
  expected(url) {
    const { product, reviews } = productOf(Number(url.pathname.split('/').pop()));
    const { name, price, features } = product;
    const related = product.related.map(({ id }) => `${url.origin}/product/${id}`);
    return { name, price, features, related, reviews: reviews.map(({ text }) => text) };
  },
} satisfies Partial<Workload>;

const far = (protocol: NonNullable<Workload['far']>, name: string): Workload => ({
  far: protocol,
  pages: 20,
  path: '/far/',
  ready: '#end',
  schema: { loaded: '#loaded' },
  expected: () => ({ loaded: `${FAR_SCRIPTS}` }),
  title: (pages) => `${pages} pages of ${FAR_SCRIPTS} scripts, ${FAR_LATENCY_MS} ms away, on ${name}`,
});

export const WORKLOADS = {
  static: { ...article, pages: 200, title: (pages) => `${pages} static pages` },
  scripted: { ...product, pages: 400, title: (pages) => `${pages} small scripted pages` },
  sites: {
    ...product,
    pages: 100,
    hosts: 100,
    title: (pages) => `${pages} scripted pages on ${Math.min(pages, 100)} sites`,
  },
  react: { ...product, path: '/react/', pages: 200, title: (pages) => `${pages} React pages` },
  http1: far('http/1.1', 'HTTP/1.1'),
  http2: far('h2', 'HTTP/2'),
  cold: { ...article, pages: 1, fixed: true, title: () => 'One static page, cold' },
} satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof WORKLOADS;
