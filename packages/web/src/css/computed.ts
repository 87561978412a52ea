import type { Style as ReadStyle } from '../read/snapshot.js';
import { ADJUSTMENTS, adjustOverflow, asBlock, isOutOfFlow } from './adjustments.js';
import { type Cascade, ORIGINS, type Resolver } from './cascade.js';
import { longhandValues, type Setter, withoutQuirks } from './declarations.js';
import { type FontScale, fontScaleOf, INITIAL_SCALE } from './font-scale.js';
import { dashed, isCustom, LONGHANDS, type Longhand, physical, writingOf } from './properties.js';
import type { Registration } from './rule-set.js';
import { countShared } from './shared.js';
import type { ComputedStyle, Overflow, TypedValues } from './style.js';
import { VALUE_TYPES } from './value-types.js';
import {
  ANY_UNITS,
  DEFAULT_FONT_SIZE,
  fontUnit,
  type Units,
  type Viewport,
  viewportUnit,
  writePixels,
} from './values/numbers.js';
import { writeShadows, writeValue } from './values/write.js';
import { substitute } from './variables.js';

/** The sizes of `ex`, `ch` and a line of normal height, in pixels. */
export type FontUnits = (style: ComputedStyle) => { ex: number; ch: number; lineHeight: number };

/** What all the styles of a document share. */
export interface Environment {
  readonly viewport: Viewport;
  readonly quirks: boolean;
  readonly fontUnits: FontUnits | undefined;
  readonly registrations: ReadonlyMap<string, Registration>;
}

const DEEPEST_VARIABLE = 200;

const longhand = (name: string) => LONGHANDS.get(name) as Longhand;
/** By the id of the longhand. */
const INITIAL_VALUES: unknown[] = Array.from(LONGHANDS, () => undefined);
const FONT_SIZE = longhand('font-size');

export interface Style extends Readonly<TypedValues> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `defineGetter` makes those members.
export class Style implements ComputedStyle, Resolver {
  readonly cascade: Cascade;
  readonly parent: Style | undefined;
  /** The content box of a query container, once layout has told it. */
  readonly containerSize: Viewport | undefined;
  /** Kept for `summaryOf`. */
  summary: ReadStyle | undefined;
  readonly environment: Environment;
  traits: unknown = undefined;
  private readonly root: Style;
  /** The typed values that have been read, in the order of `MEMBERS`. */
  private readonly values: unknown[] = [];
  private variables: Map<string, string | undefined> | undefined;
  private children: WeakMap<Cascade, Style> | undefined;
  private sizes: FontScale | undefined;

  constructor(cascade: Cascade, parent: Style | undefined, environment: Environment, containerSize?: Viewport) {
    this.cascade = cascade;
    this.parent = parent;
    this.containerSize = containerSize;
    this.environment = environment;
    this.root = parent?.root ?? this;
  }

  /** The style of a child that has these blocks. */
  child(cascade: Cascade): Style {
    this.children ??= new WeakMap();
    let style = this.children.get(cascade);
    if (!style) {
      style = new Style(cascade, this, this.environment);
      this.children.set(cascade, style);
      countShared();
    }
    return style;
  }

  valueFrom(setter: Setter, pending?: readonly string[]): string | undefined {
    const { property, value, part } = setter;
    const { quirks } = this.environment;
    if (!setter.substitutes && !quirks) {
      if (setter.known === undefined) setter.known = longhandValues(property, value)?.[part] ?? null;
      return setter.known ?? undefined;
    }
    if (!setter.substitutes) return longhandValues(property, withoutQuirks(property, value))?.[part];
    const plain = substitute(value, (name) => this.variable(name, pending));
    if (isCustom(property)) return plain ?? 'initial';
    return (plain === undefined ? undefined : longhandValues(property, plain)?.[part]) ?? 'unset';
  }

  /** The text that it has for a longhand. Undefined if it takes its parent's value. */
  private declared(property: Longhand): string | undefined {
    const { name, inherited, initial } = property;
    const value = (this.cascade.mayDeclare(property) && this.cascade.winner(name, this)?.value) || 'unset';
    if (value === 'inherit' || (value === 'unset' && inherited)) return this.parent ? undefined : initial;
    return value === 'unset' || value === 'initial' ? initial : value;
  }

  /** Whether it may take its parent's value of this longhand. */
  inherits(name: string): boolean {
    const known = LONGHANDS.get(name);
    return !known || this.declared(known) === undefined;
  }

  /** A custom property's value. `pending` are those of this style that wait for it, so one of them is a cycle. */
  variable(name: string, pending: readonly string[] = []): string | undefined {
    if (pending.includes(name) || pending.length > DEEPEST_VARIABLE) return undefined;
    const registration = this.environment.registrations.get(name);
    const heirs: Style[] = [];
    let value = registration?.initial;
    for (let style: Style | undefined = this; style; style = style.parent) {
      style.variables ??= new Map();
      if (style.variables.has(name)) {
        value = style.variables.get(name);
        break;
      }
      heirs.push(style);
      const own = style.ownVariable(name, style === this ? pending : []);
      if (own === 'inherit' || (own === 'unset' && registration?.inherits !== false)) continue;
      if (own !== 'initial' && own !== 'unset') value = own;
      break;
    }
    for (const heir of heirs) heir.variables?.set(name, value);
    return value;
  }

  private ownVariable(name: string, pending: readonly string[]): string {
    const resolver = { direction: 'ltr', valueFrom: (setter: Setter) => this.valueFrom(setter, [...pending, name]) };
    return this.cascade.winner(name, resolver)?.value ?? 'unset';
  }

  /** The nearest query container among its ancestors and itself that passes the test. */
  container(test: (style: Style) => boolean): Style | undefined {
    let style: Style | undefined = this;
    while (style && !test(style)) style = style.parent;
    return style;
  }

  private fontUnit(unit: string): number | undefined {
    const share = fontUnit(unit);
    if (share === undefined || unit === 'em') return share && this.fontSize;
    const { lineHeight = 'normal' } = unit === 'lh' ? this : {};
    if (lineHeight !== 'normal') return typeof lineHeight === 'number' ? lineHeight : lineHeight.factor * this.fontSize;
    const { ex, ch, lineHeight: lh } = this.environment.fontUnits?.(this) ?? {};
    return (unit === 'ex' ? ex : unit === 'ch' ? ch : unit === 'lh' ? lh : undefined) ?? share * this.fontSize;
  }

  /** The units of a longhand. Those of the font's size and of the line's height cannot refer to themselves. */
  private unitsOf({ name }: Longhand): Units {
    return (unit) => {
      const { viewport } = this.environment;
      if (unit.startsWith('cq'))
        return viewportUnit(
          unit,
          this.parent?.container(({ containerSize }) => !!containerSize)?.containerSize ?? viewport,
        );
      const [own, plain] = unit.startsWith('r') ? [this.root, unit.slice(1)] : [this, unit];
      const share = fontUnit(plain);
      if (share === undefined) return viewportUnit(unit, viewport);
      const isCircular = own === this && (name.startsWith('font') || (name === 'line-height' && plain === 'lh'));
      return (isCircular ? this.parent : own)?.fontUnit(plain) ?? share * DEFAULT_FONT_SIZE;
    };
  }

  private read(property: Longhand, text: string): unknown {
    const value = text === property.initial ? undefined : property.type?.read(text, this.unitsOf(property));
    if (value !== undefined) return value;
    INITIAL_VALUES[property.id] ??= property.type?.read(property.initial, ANY_UNITS);
    return INITIAL_VALUES[property.id];
  }

  private fontScale(): FontScale {
    const heirs: Style[] = [];
    for (let style: Style | undefined = this; style && !style.sizes; style = style.parent) heirs.push(style);
    for (const style of heirs.reverse()) style.sizes = style.ownFontScale();
    return this.sizes as FontScale;
  }

  private ownFontScale(): FontScale {
    const outer = this.parent?.sizes ?? INITIAL_SCALE;
    const text = this.declared(FONT_SIZE);
    if (text === undefined) return outer;
    return fontScaleOf(
      text.toLowerCase(),
      this.read(FONT_SIZE, text) as number,
      outer,
      this.parent?.isMonospace === true,
    );
  }

  private get isMonospace(): boolean {
    return this.fontFamily.length === 1 && this.fontFamily[0] === 'monospace';
  }

  /** Whether its children are flex or grid items, which makes blocks of them. */
  private get blockifies(): boolean {
    return /(?:flex|grid)$/.test(this.container(({ display }) => display !== 'contents')?.display ?? '');
  }

  /** A longhand's typed value before any other property has a say. */
  private plain(property: Longhand, member: keyof TypedValues | undefined): unknown {
    const text = this.declared(property);
    if (text !== undefined || !this.parent) return this.read(property, text ?? property.initial);
    return member ? this.parent[member] : this.parent.plain(property, member);
  }

  private compute({ member, property, adjust }: Member): unknown {
    switch (member) {
      case 'flowDisplay':
        return this.plain(longhand('display'), 'display');
      case 'display': {
        const { flowDisplay, parent } = this;
        if (!parent && flowDisplay === 'contents') return 'block';
        return !parent || isOutOfFlow(this) || this.float !== 'none' || parent.blockifies
          ? asBlock(flowDisplay)
          : flowDisplay;
      }
      case 'fontSize': {
        const { size, fixed } = this.fontScale();
        return size !== fixed && this.isMonospace ? fixed : size;
      }
      case 'overflowX':
      case 'overflowY': {
        const [x, y] = [
          this.plain(longhand('overflow-x'), 'overflowX'),
          this.plain(longhand('overflow-y'), 'overflowY'),
        ];
        return adjustOverflow(x as Overflow, y as Overflow)[member === 'overflowX' ? 0 : 1];
      }
      case 'borderSpacing':
        return ['horizontal', 'vertical'].map((axis) =>
          this.plain(longhand(`-webkit-border-${axis}-spacing`), undefined),
        );
      default: {
        const value = this.plain(property, member);
        return adjust?.(value as never, this, this.parent) ?? value;
      }
    }
  }

  /** Works down from the nearest ancestor that knows an inherited value, so that a deep tree needs no deep stack. */
  private value(about: Member): unknown {
    const { slot, inherited } = about;
    if (inherited && this.parent && this.parent.values[slot] === undefined) {
      const heirs: Style[] = [];
      for (let style: Style | undefined = this.parent; style && style.values[slot] === undefined; style = style.parent)
        heirs.push(style);
      for (const style of heirs.reverse()) style.values[slot] = style.compute(about);
    }
    const value = this.compute(about);
    this.values[slot] = value;
    return value;
  }

  text(property: string): string {
    if (isCustom(property)) return this.variable(property) ?? '';
    const name = physical(property, this.direction === 'rtl');
    const known = LONGHANDS.get(name);
    if (!known) return '';
    const member = MEMBER_NAMED.get(name);
    const value = member ? this[member] : known.type && this.plain(known, undefined);
    if (name === 'line-height' && value !== 'normal') return writePixels(this.fontUnit('lh') ?? 0);
    const written = value === undefined ? undefined : known.type?.write?.(value);
    if (written !== undefined) return written;
    const owner = this.container((style) => style.declared(known) !== undefined) ?? this;
    const currentColor = () => (name === 'color' ? owner.parent : this)?.text('color') ?? longhand('color').initial;
    const computed = { units: owner.unitsOf(known), currentColor };
    const text = writeValue(owner.declared(known) ?? '', { ...writingOf(name), computed });
    return name.endsWith('-shadow') && text !== 'none' ? writeShadows(text, name, computed.currentColor()) : text;
  }

  isAuthored(property: string): boolean {
    const known = LONGHANDS.get(property);
    if (!known || !this.cascade.mayDeclare(known)) return false;
    return (this.cascade.winner(property, this)?.origin ?? ORIGINS.userAgent) !== ORIGINS.userAgent;
  }

  get unmodelled(): string | undefined {
    return this.cascade.unmodelled;
  }

  static defineGetter(about: Member): void {
    const { member, slot } = about;
    Object.defineProperty(Style.prototype, member, {
      get(this: Style) {
        const known = this.values[slot];
        return known === undefined ? this.value(about) : known;
      },
    });
  }
}

interface Member {
  member: keyof TypedValues;
  name: string;
  property: Longhand;
  adjust: (typeof ADJUSTMENTS)[keyof TypedValues];
  slot: number;
  inherited: boolean;
}

/** Those that decide what text is shown come first, which keeps `values` short where nothing else is read. */
const MEMBERS = (['flowDisplay', ...Object.keys(VALUE_TYPES), 'borderSpacing'] as (keyof TypedValues)[]).map(
  (member, slot): Member => {
    const name = dashed(member);
    return {
      member,
      name,
      property: longhand(name),
      adjust: ADJUSTMENTS[member],
      slot,
      inherited: LONGHANDS.get(name)?.inherited === true,
    };
  },
);
const MEMBER_NAMED = new Map(MEMBERS.map(({ name, member }) => [name, member]));
MEMBERS.forEach(Style.defineGetter);
