// The document's clock, with marks and measures. No timings of resources or painting exist.
import { call } from '../bridge.js';
import { settings } from '../settings.js';

interface Entry {
  name: string;
  entryType: string;
  startTime: number;
  duration: number;
  detail?: unknown;
}

const LEGACY_TIMES =
  'navigationStart fetchStart domainLookupStart domainLookupEnd connectStart connectEnd requestStart responseStart responseEnd domLoading domInteractive domContentLoadedEventStart domContentLoadedEventEnd domComplete loadEventStart loadEventEnd';

const timeOrigin = Date.now() - call('now');
const navigation = { name: settings.url, entryType: 'navigation', startTime: 0, duration: 0, type: 'navigate' };
let entries: Entry[] = [{ ...navigation, responseStart: 0, serverTiming: [] } as Entry];

const isNamed = (type: string | undefined, name: string | undefined) => (entry: Entry) =>
  entry.entryType === (type ?? entry.entryType) && entry.name === (name ?? entry.name);

const timeOf = (mark: string | number | undefined): number | undefined =>
  typeof mark === 'string' ? (entries.findLast(isNamed('mark', mark))?.startTime ?? 0) : mark;

function record(entry: Entry): Entry {
  entries.push(entry);
  return entry;
}

function clear(type: string, name: string | undefined): void {
  entries = entries.filter((entry) => !isNamed(type, name)(entry));
}

export class Performance extends EventTarget {
  timeOrigin = timeOrigin;
  timing = Object.fromEntries(LEGACY_TIMES.split(' ').map((name) => [name, Math.round(timeOrigin)]));
  navigation = { type: 0, redirectCount: 0, TYPE_NAVIGATE: 0, TYPE_RELOAD: 1, TYPE_BACK_FORWARD: 2 };

  now(): number {
    return call('now');
  }

  mark(name: string, options?: PerformanceMarkOptions): Entry {
    const startTime = options?.startTime ?? call('now');
    return record({ name, entryType: 'mark', startTime, duration: 0, detail: options?.detail ?? null });
  }

  measure(name: string, from?: string | PerformanceMeasureOptions, to?: string): Entry {
    const { start, end, detail = null } = typeof from === 'object' && from ? from : { start: from, end: to };
    const startTime = timeOf(start) ?? 0;
    return record({
      name,
      entryType: 'measure',
      startTime,
      duration: (timeOf(end) ?? call('now')) - startTime,
      detail,
    });
  }

  getEntries(): Entry[] {
    return [...entries];
  }

  getEntriesByType(type: string): Entry[] {
    return entries.filter(isNamed(type, undefined));
  }

  getEntriesByName(name: string, type?: string): Entry[] {
    return entries.filter(isNamed(type, name));
  }

  clearMarks(name?: string): void {
    clear('mark', name);
  }

  clearMeasures(name?: string): void {
    clear('measure', name);
  }

  clearResourceTimings(): void {}
  setResourceTimingBufferSize(): void {}
}

/** It supports no entry type, and says so as the standard provides. */
export class PerformanceObserver {
  static supportedEntryTypes = [];
  observe(): void {}
  disconnect(): void {}
  takeRecords(): Entry[] {
    return [];
  }
}
