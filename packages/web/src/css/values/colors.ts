// Colours in sRGB, which Chromium writes as `rgb()`. Those in other spaces stay as they are written.
import namedColors from 'color-name';
import { splitOutside } from '../scan.js';
import { ANY_UNITS, readAmount, readFraction } from './numbers.js';

type Channels = readonly (number | undefined)[];

const SYSTEM_COLORS = new Map(
  Object.entries({
    transparent: '#0000',
    canvas: '#fff',
    canvastext: '#000',
    field: '#fff',
    fieldtext: '#000',
    buttonface: '#efefef',
    buttontext: '#000',
    buttonborder: '#000',
    graytext: '#808080',
    linktext: '#00e',
    '-webkit-link': '#00e',
    visitedtext: '#551a8b',
    activetext: '#f00',
    '-webkit-focus-ring-color': '#101010',
    mark: '#ff0',
    marktext: '#000',
  }),
);

const within = (value: number, most: number) => Math.max(0, Math.min(value, most));

function fromHex(hex: string): Channels {
  const pairs = hex.length < 6 ? [...hex].map((digit) => digit + digit) : (hex.match(/../g) ?? []);
  const [red, green, blue, alpha = 255] = pairs.map((pair) => Number.parseInt(pair, 16));
  return [red, green, blue, alpha / 255];
}

function fromHsl(hue: number, saturation: number, lightness: number): number[] {
  const chroma = saturation * Math.min(lightness, 1 - lightness);
  return [0, 8, 4].map((offset) => {
    const sector = (((offset + hue / 30) % 12) + 12) % 12;
    return 255 * (lightness - chroma * Math.max(-1, Math.min(sector - 3, 9 - sector, 1)));
  });
}

function fromFunction(name: string, inside: string): Channels | undefined {
  const parts = splitOutside(inside, ' \t\n,/').filter(Boolean);
  if (parts.length !== 3 && parts.length !== 4) return undefined;
  const [first = '', second = '', third = '', opacity = '1'] = parts.map((part) => (part === 'none' ? '0' : part));
  const alpha = readFraction(opacity, ANY_UNITS);
  if (name === 'rgb') return [...[first, second, third].map((part) => readFraction(part, ANY_UNITS, 255)), alpha];
  const hue = readAmount(first, 'deg', ANY_UNITS) ?? readAmount(first, '', ANY_UNITS);
  const [saturation, lightness] = [second, third].map((part) => readFraction(part, ANY_UNITS, 100));
  if (hue === undefined || saturation === undefined || lightness === undefined) return undefined;
  return [...fromHsl(hue, within(saturation / 100, 1), within(lightness / 100, 1)), alpha];
}

function channelsOf(color: string): Channels | undefined {
  if (/^#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.test(color)) return fromHex(color.slice(1));
  if (Object.hasOwn(namedColors, color)) return [...namedColors[color as keyof typeof namedColors], 1];
  const [, name, inside = ''] = /^(rgb|hsl)a?\((.*)\)$/s.exec(color) ?? [];
  return name ? fromFunction(name, inside) : undefined;
}

/** Alpha is kept in a byte, and written with the fewest digits that give that byte again. */
function writeAlpha(alpha: number): number {
  const byte = Math.round(alpha * 255);
  const short = Math.round(byte / 2.55) / 100;
  return Math.round(short * 255) === byte ? short : Math.round(byte / 0.255) / 1000;
}

/** A colour as `rgb()` or `rgba()`. Undefined for any other text. */
export function toRgb(text: string): string | undefined {
  const color = text.toLowerCase();
  const channels = channelsOf(SYSTEM_COLORS.get(color) ?? color);
  if (!channels?.every((channel) => channel !== undefined)) return undefined;
  const rgb = channels.slice(0, 3).map((channel) => Math.round(within(channel, 255)));
  const alpha = writeAlpha(within(channels[3] ?? 1, 1));
  return alpha === 1 ? `rgb(${rgb.join(', ')})` : `rgba(${rgb.join(', ')}, ${alpha})`;
}
