// CSS Grid Layout, section 12: the track sizing algorithm, for one axis.
import type { Length, Track, TrackBreadth } from '@lp/web/css/style';
import type { Span } from './grid-placement.js';
import { largest, pixels, sum } from './units.js';

const INFINITE = Number.POSITIVE_INFINITY;

type Breadth = number | 'auto' | 'min-content' | 'max-content';

export class SizedTrack {
  readonly min: Breadth;
  readonly max: Breadth | 'flex';
  readonly fr: number;
  /** The argument of `fit-content()`. */
  readonly cap: number;
  base: number;
  limit: number;
  growsFreely = false;

  /** Without a `size`, percentages count as `auto`. */
  constructor(track: Track, size: number | undefined) {
    const resolve = (breadth: TrackBreadth): Breadth => {
      if (typeof breadth === 'string') return breadth;
      if (typeof breadth === 'number') return pixels(breadth, 0);
      return 'fr' in breadth || size === undefined ? 'auto' : pixels(breadth as Length, size);
    };
    const fr = typeof track.max === 'object' && 'fr' in track.max ? track.max.fr : undefined;
    const cap = track.limit === undefined ? 'auto' : resolve(track.limit);
    this.min = resolve(track.min);
    this.max = fr === undefined ? resolve(track.max) : 'flex';
    this.fr = fr ?? 0;
    this.cap = typeof cap === 'number' ? cap : INFINITE;
    this.base = typeof this.min === 'number' ? this.min : 0;
    this.limit = typeof this.max === 'number' ? Math.max(this.max, this.base) : INFINITE;
  }
}

/** What an item asks of its tracks, with its margins. */
export interface Demand {
  readonly span: Span;
  minContent(): number;
  maxContent(): number;
  /** `automatic` gives the most that a minimum taken from the content may be. */
  minimum(automatic: number): number;
}

export interface Sizing {
  /** A keyword stands for sizing the container itself. */
  readonly room: number | 'min-content' | 'max-content';
  readonly gap: number;
  readonly stretches: boolean;
}

const isFlexible = ({ max }: SizedTrack): boolean => max === 'flex';
const hasIntrinsicMin = ({ min }: SizedTrack): boolean => typeof min === 'string';
const hasIntrinsicMax = ({ max }: SizedTrack): boolean => typeof max === 'string' && max !== 'flex';
const hasMaxContentMax = ({ max }: SizedTrack): boolean => max === 'max-content' || max === 'auto';

/** Shares `space` by weight, giving none more than its room. Returns what is left. */
function share(
  gains: Map<SizedTrack, number>,
  tracks: SizedTrack[],
  space: number,
  roomOf: (track: SizedTrack) => number,
) {
  const byFlex = sum(tracks, ({ fr }) => fr) > 0;
  const weightOf = (track: SizedTrack) => (byFlex ? track.fr : 1);
  const left = (track: SizedTrack) => Math.max(0, roomOf(track) - (gains.get(track) ?? 0));
  let [rest, weights] = [space, sum(tracks, weightOf)];
  for (const track of tracks.toSorted((a, b) => (left(a) === left(b) ? 0 : left(a) - left(b)))) {
    const gain = weights > 0 ? Math.min(left(track), (rest * weightOf(track)) / weights) : 0;
    gains.set(track, (gains.get(track) ?? 0) + gain);
    rest -= gain;
    weights -= weightOf(track);
  }
  return rest;
}

/** One round of section 12.5.1. */
interface Step {
  readonly grows: 'base' | 'limit';
  affects(track: SizedTrack): boolean;
  /** The tracks that take what is left when all have reached their limits. */
  overflowsInto(track: SizedTrack): boolean;
  sizeOf(demand: Demand): number;
}

class TrackSizer {
  constructor(
    private readonly tracks: SizedTrack[],
    private readonly demands: Demand[],
    private readonly sizing: Sizing,
  ) {}

  size(): void {
    const groups = new Map<number, Demand[]>();
    for (const demand of this.demands) {
      const spanned = this.spanned(demand);
      const key = spanned.some(isFlexible) ? INFINITE : spanned.length;
      if (groups.has(key)) groups.get(key)?.push(demand);
      else groups.set(key, [demand]);
    }
    for (const [key, group] of [...groups].sort(([a], [b]) => a - b))
      for (const step of this.steps()) this.accommodate(group, step, key === INFINITE);
    for (const track of this.tracks) if (track.limit === INFINITE) track.limit = track.base;
    this.maximize();
    this.expandFlexible();
    this.stretch();
  }

  private spanned({ span }: Demand): SizedTrack[] {
    return this.tracks.slice(span.start, span.end);
  }

  private total(tracks: SizedTrack[], sizeOf = ({ base }: SizedTrack) => base): number {
    return sum(tracks, sizeOf) + this.sizing.gap * Math.max(0, tracks.length - 1);
  }

  private minimumOf(demand: Demand): number {
    const spanned = this.spanned(demand);
    if (!spanned.some(({ min }) => min === 'auto') || (spanned.length > 1 && spanned.some(isFlexible)))
      return demand.minimum(0);
    return demand.minimum(this.total(spanned, ({ max }) => (typeof max === 'number' ? max : INFINITE)));
  }

  private steps(): Step[] {
    const minContent = (demand: Demand) => demand.minContent();
    const maxContent = (demand: Demand) => demand.maxContent();
    const isContentSized = ({ min }: SizedTrack) => min === 'min-content' || min === 'max-content';
    return [
      {
        grows: 'base',
        affects: hasIntrinsicMin,
        overflowsInto: hasIntrinsicMax,
        sizeOf: (demand) => this.minimumOf(demand),
      },
      { grows: 'base', affects: isContentSized, overflowsInto: hasIntrinsicMax, sizeOf: minContent },
      {
        grows: 'base',
        affects: ({ min }) => min === 'max-content',
        overflowsInto: hasMaxContentMax,
        sizeOf: maxContent,
      },
      { grows: 'limit', affects: hasIntrinsicMax, overflowsInto: hasIntrinsicMax, sizeOf: minContent },
      { grows: 'limit', affects: hasMaxContentMax, overflowsInto: hasMaxContentMax, sizeOf: maxContent },
    ];
  }

  private accommodate(group: Demand[], step: Step, flexibleOnly: boolean): void {
    const ofBase = step.grows === 'base';
    const sizeOf = (track: SizedTrack) => (ofBase || track.limit === INFINITE ? track.base : track.limit);
    const capRoom = (track: SizedTrack) => track.cap - sizeOf(track);
    const roomOf = (track: SizedTrack) => {
      if (ofBase) return track.limit - track.base;
      return track.limit === INFINITE || track.growsFreely ? capRoom(track) : 0;
    };
    const planned = new Map<SizedTrack, number>();
    for (const demand of group) {
      const spanned = this.spanned(demand);
      const affected = spanned.filter((track) => step.affects(track) && (!flexibleOnly || isFlexible(track)));
      if (affected.length === 0) continue;
      const gains = new Map<SizedTrack, number>();
      const rest = share(gains, affected, Math.max(0, step.sizeOf(demand) - this.total(spanned, sizeOf)), roomOf);
      const beyond = affected.filter(step.overflowsInto);
      if (rest > 0) share(gains, beyond.length > 0 ? beyond : affected, rest, ofBase ? () => INFINITE : capRoom);
      for (const [track, gain] of gains) planned.set(track, Math.max(gain, planned.get(track) ?? 0));
    }
    for (const [track, gain] of planned) {
      track.growsFreely = step.affects === hasIntrinsicMax && track.limit === INFINITE;
      track[step.grows] = sizeOf(track) + gain;
      track.limit = Math.max(track.limit, track.base);
    }
  }

  private grow(tracks: SizedTrack[], space: number, roomOf: (track: SizedTrack) => number): void {
    const gains = new Map<SizedTrack, number>();
    if (space > 0) share(gains, tracks, space, roomOf);
    for (const [track, gain] of gains) track.base += gain;
  }

  private maximize(): void {
    const { room } = this.sizing;
    if (room === 'max-content') for (const track of this.tracks) track.base = track.limit;
    if (typeof room !== 'number') return;
    const rigid = this.tracks.filter((track) => !isFlexible(track));
    this.grow(rigid, room - this.total(this.tracks), ({ limit, base }) => limit - base);
  }

  /** Section 12.7.1. */
  private frSize(tracks: SizedTrack[], room: number): number {
    let flexible = tracks.filter(isFlexible);
    for (;;) {
      const leftover = room - this.total(tracks) + sum(flexible, ({ base }) => base);
      const size =
        leftover /
        Math.max(
          1,
          sum(flexible, ({ fr }) => fr),
        );
      const still = flexible.filter(({ fr, base }) => size * fr >= base);
      if (still.length === flexible.length) return size;
      flexible = still;
    }
  }

  private expandFlexible(): void {
    const { room } = this.sizing;
    const flexible = this.tracks.filter(isFlexible);
    if (flexible.length === 0 || room === 'min-content') return;
    let size: number;
    if (typeof room === 'number') size = this.frSize(this.tracks, room);
    else {
      const crossing = this.demands.filter((demand) => this.spanned(demand).some(isFlexible));
      size = Math.max(
        largest(flexible, ({ base, fr }) => base / Math.max(1, fr)),
        largest(crossing, (demand) => this.frSize(this.spanned(demand), demand.maxContent())),
      );
    }
    for (const track of flexible) track.base = Math.max(track.base, size * track.fr);
  }

  private stretch(): void {
    const { room, stretches } = this.sizing;
    if (!stretches || typeof room !== 'number') return;
    const automatic = this.tracks.filter(({ max }) => max === 'auto');
    this.grow(automatic, room - this.total(this.tracks), () => INFINITE);
  }
}

/** Leaves each track's size in its `base`. */
export const sizeTracks = (tracks: SizedTrack[], demands: Demand[], sizing: Sizing): void =>
  new TrackSizer(tracks, demands, sizing).size();
