// Reads the page's source around a measurement, to tell the plain cases apart.
import { call } from '../bridge.js';

/**
 * `harmless`: the value is dropped, only tested for zero, or goes straight into a style or class.
 * `decides content`: it is compared to choose whether content is written, so a wrong value may leave no trace.
 * `minor`: pages seldom choose content by such a value, and nothing near it writes content or asks whether it is in view.
 */
export type Use = 'harmless' | 'minor' | 'compared' | 'decides content' | 'unknown';

/** The kind of a value by which pages seldom choose content. */
export type Minor = 'position' | 'feature' | false;

const OBJECT = String.raw`[\w$.]*(?:\([^()]*\)[\w$.]*|\[[^[\]]*\][\w$.]*)*$`;
const STYLING = String.raw`\.style(?:\.(?!display|visibility)\w+\s*=(?!=)|\.setProperty\()|\.classList\.\w+\(|\.className\s*\+?=(?!=)|\.scroll(?:Top|Left)\s*=(?!=)|scroll(?:To|By)\(`;

const OBJECT_BEFORE = new RegExp(OBJECT);
const INTO_STYLE = new RegExp(`(?:${STYLING})[^;{}\n]*$`);
const ONLY_STYLES = new RegExp(
  String.raw`^[^;{}]*?\)\s*(?:[\w$.]+(?:${STYLING})[^;{}]*;|\{(?:\s*[\w$.]+(?:${STYLING})[^;{}]*;?)+\s*\})(?!\s*else)`,
);
const WRITES_CONTENT =
  /\.(?:textContent|innerHTML|innerText|hidden|display)\s*\+?=(?!=)|\.(?:append|appendChild|insertAdjacentHTML|insertBefore|replaceChildren|remove)\(|\bfetch\(/;

const USES_POSITION = /\.(?:text|html|val)\(|\bset[A-Z](?!imeout)\w+\(|load|\.src\s*=/;
const ASKS_IF_IN_VIEW = /^(?:top|bottom|y|offsetTop)\b.{0,150}(?:inner|client)Height/s;

/** `before` ends where the name of the member that was read begins, and `after` starts with that name. */
function classify(before: string, after: string, minor: Minor): Use {
  const lead = before.slice(-120).replace(OBJECT_BEFORE, '').trimEnd();
  const rest = after.replace(/^[\w$]+(?:\(\))?/, '').trimStart();
  const isDropped = before.endsWith('.') && /(?:^|[;{}]|\bvoid)$/.test(lead) && /^[;,}]/.test(rest);
  const isTestedForZero = /(?:\bif\s*\(|!\(?)$/.test(lead)
    ? /^(?:\)|\|\||&&)/.test(rest)
    : /^(?:>\s*0|[!=]==?\s*0|<=\s*0)(?![.\d])/.test(rest);
  const isSize = /^(?:offset|client)(?:Width|Height)/.test(after);
  if (isDropped || (isSize && isTestedForZero) || INTO_STYLE.test(before)) return 'harmless';
  const near = before.slice(-100) + after;
  const isUsedAsPosition = minor === 'position' && (USES_POSITION.test(near) || ASKS_IF_IN_VIEW.test(after));
  if (minor && !WRITES_CONTENT.test(near) && !isUsedAsPosition) return 'minor';
  if (!/^(?:[-+*/]\s*[\w$.]+\s*)*[<>]/.test(rest) && !/[^=][<>]=?$/.test(lead)) return 'unknown';
  if (ONLY_STYLES.test(rest)) return 'harmless';
  return WRITES_CONTENT.test(/^[^;{}]*(?:\{[^}]*)?/.exec(rest)?.[0] ?? '') ? 'decides content' : 'compared';
}

/** The name that the value is assigned to. A minifier's short names are used for too much else to be followed. */
function keptAs(before: string): string | undefined {
  const [, name = '', space] =
    /([\w$]+)( ?)=\s*(?:Math\.\w+\(|parse\w+\()?$/.exec(before.slice(-120).replace(OBJECT_BEFORE, '')) ?? [];
  return (space || name.length > 2) && !name.includes('$') ? name : undefined;
}

export function readCallSite(minor: Minor): { use: Use; name?: string } {
  const [before = '', after] = call('callerSource').split('\0');
  return after ? { use: classify(before, after, minor), name: keptAs(before) } : { use: 'unknown' };
}
