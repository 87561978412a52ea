// The only way out of a document's context. Arguments and results are primitives.
import type { KernelServices } from '../kernel/contract.js';
import type { Bridge, Services } from '../services.js';

const scope = globalThis as { lpBridge?: Bridge; lpKernel?: Bridge<keyof KernelServices>; lpWrappers?: unknown };
const bridge = scope.lpBridge as Bridge;
const kernel = scope.lpKernel as Bridge<keyof KernelServices>;
/** The table of wrappers that another document of this origin has made. */
export const sharedWrappers = scope.lpWrappers;
delete scope.lpWrappers;
delete scope.lpKernel;
delete scope.lpBridge;

const OwnRangeError = RangeError;

// Taken before any page script runs, since pages replace these.
export const { parse: parseJson, stringify: toJson } = JSON;

export function call<Name extends keyof Services>(
  name: Name,
  ...args: Parameters<Services[Name]>
): ReturnType<Services[Name]>;
export function call(name: keyof Services, a?: unknown, b?: unknown, c?: unknown, d?: unknown): unknown {
  try {
    return bridge(name, a, b, c, d);
  } catch {
    // A service throws when the stack runs out inside it. That error belongs to the process, and must not get in.
    throw new OwnRangeError('Maximum call stack size exceeded');
  }
}

/** Calls the kernel. The first argument is nearly always the number of a node. */
export function ask<Name extends keyof KernelServices>(
  name: Name,
  ...args: Parameters<KernelServices[Name]>
): ReturnType<KernelServices[Name]>;
export function ask(name: keyof KernelServices, a?: unknown, b?: unknown, c?: unknown, d?: unknown): unknown {
  try {
    return kernel(name, a, b, c, d);
  } catch {
    // What has no number is no node. Otherwise the stack ran out, and that error of the process must not get in.
    throw a === undefined ? new TypeError('Illegal invocation') : new OwnRangeError('Maximum call stack size exceeded');
  }
}

/** Bytes cross as strings with one character for each byte. */
export function toBinary(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192)
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192) as unknown as number[]);
  return text;
}

export function fromBinary(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** `JSON.stringify` would call a `toJSON` that the page has put on a prototype. */
export function plainJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return toJson(value) ?? 'null';
  const isList = Array.isArray(value);
  let json = '';
  for (const key of Object.keys(value)) {
    const item = (value as Record<string, unknown>)[key];
    if (item !== undefined) json += `${json && ','}${isList ? '' : `${toJson(key)}:`}${plainJson(item)}`;
  }
  return isList ? `[${json}]` : `{${json}}`;
}
