// The grid properties. css-tree has found their text valid.
import { functionIn, splitOutside, stringIn, wordsOutside } from '../scan.js';
import type { GridLine, Track, TrackBreadth, TrackList } from '../style.js';
import { readAmount, readLength, type Units } from './numbers.js';

/** Chromium's limit is far higher, but no page shows that many. */
const MOST_TRACKS = 10_000;

function readBreadth(text: string, units: Units): TrackBreadth {
  const fr = readAmount(text, 'fr', units);
  if (fr !== undefined) return { fr };
  const keyword = /m(?:in|ax)-content$/.exec(text.toLowerCase())?.[0] as TrackBreadth | undefined;
  return keyword ?? readLength(text, units) ?? 'auto';
}

export function readTrack(text: string, units: Units): Track {
  const { name, args: [first = '', second = ''] = [] } = functionIn(text) ?? {};
  if (name === 'minmax') return { min: readBreadth(first, units), max: readBreadth(second, units) };
  if (name === 'fit-content') return { min: 'auto', max: 'max-content', limit: readLength(first, units) };
  const breadth = readBreadth(text, units);
  return { min: typeof breadth === 'object' && 'fr' in breadth ? 'auto' : breadth, max: breadth };
}

export function readTrackList(text: string, units: Units): TrackList {
  const tracks: Track[] = [];
  const names: string[][] = [[]];
  let autoRepeat: TrackList['autoRepeat'];
  for (const word of text.toLowerCase() === 'none' ? [] : wordsOutside(text.replace(/\[.*?\]/gs, ' $& '))) {
    const { name, args: [count = '', pattern = ''] = [] } = functionIn(word) ?? {};
    if (word.startsWith('[')) names.at(-1)?.push(...wordsOutside(word.slice(1, -1)));
    else if (name !== 'repeat') {
      tracks.push(readTrack(word, units));
      names.push([]);
    } else if (count === 'auto-fill' || count === 'auto-fit') {
      autoRepeat = { ...readTrackList(pattern, units), at: tracks.length, mode: count };
      names.push([]);
    } else {
      const repeated = readTrackList(pattern, units);
      const times = Math.min(readAmount(count, '', units) ?? 1, MOST_TRACKS);
      for (let done = 0; done < times && tracks.length < MOST_TRACKS; done++) {
        const [first = [], ...others] = repeated.names;
        tracks.push(...repeated.tracks);
        names.at(-1)?.push(...first);
        names.push(...others.map((line) => [...line]));
      }
    }
  }
  return { tracks, names, autoRepeat };
}

/** Undefined unless every row is as long as the first. */
export function readAreas(text: string): string[][] | undefined {
  const rows = (text.match(/"[^"]*"|'[^']*'/g) ?? []).map((row) =>
    (stringIn(row)?.match(/\.+|[^\s.]+/g) ?? []).map((cell) => (cell.startsWith('.') ? '.' : cell)),
  );
  return rows.every((row) => row.length > 0 && row.length === rows[0]?.length) ? rows : undefined;
}

export function readGridLine(text: string, units: Units): GridLine | undefined {
  if (text.toLowerCase() === 'auto') return 'auto';
  const line: { span: boolean; index?: number; name?: string } = { span: false };
  for (const word of wordsOutside(text)) {
    const index = readAmount(word, '', units);
    if (word.toLowerCase() === 'span') line.span = true;
    else if (index !== undefined) line.index = Math.max(-MOST_TRACKS, Math.min(Math.round(index), MOST_TRACKS));
    else line.name = word;
  }
  if (line.span) line.index ??= 1;
  return line.index === 0 || (line.span && (line.index ?? 1) < 0) ? undefined : line;
}

/** The values of `grid-template`'s rows, columns and areas. */
export function splitTemplate(text: string): string[] {
  const [rows = '', columns = 'none'] = splitOutside(text, '/');
  if (!/["']/.test(rows)) return [rows, columns, 'none'];
  const words = wordsOutside(rows.replace(/"[^"]*"|'[^']*'|\[.*?\]/gs, ' $& '));
  const isArea = (word = '""') => stringIn(word) !== undefined;
  const sizes = words.flatMap((word, at) => {
    if (!isArea(word)) return word;
    return isArea(words[at + 1]) || words[at + 1]?.startsWith('[') ? 'auto' : [];
  });
  return [sizes.join(' ').replaceAll('] [', ' '), columns, words.filter((word) => isArea(word)).join(' ')];
}

/** The values of `grid`'s three templates, its flow, and its automatic rows and columns. */
export function splitGrid(text: string): (string | undefined)[] {
  const [rows = '', columns = ''] = splitOutside(text, '/');
  const dense = /\bdense\b/.test(text) ? ' dense' : '';
  const sizeIn = (side: string) => side.replace(/auto-flow|dense/g, '').trim() || 'auto';
  if (rows.includes('auto-flow')) return ['none', columns, 'none', `row${dense}`, sizeIn(rows)];
  if (columns.includes('auto-flow')) return [rows, 'none', 'none', `column${dense}`, 'auto', sizeIn(columns)];
  return splitTemplate(text);
}
