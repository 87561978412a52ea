// Values of IndexedDB as JSON, in the encoding of Playwright's storage states, with blobs added.
// `decodeValue` is also sent to Chromium as source text, so it may use nothing outside itself.

/** Playwright's short names for typed arrays. */
const VIEWS: Record<string, string> = {
  Int8Array: 'i8',
  Uint8Array: 'ui8',
  Uint8ClampedArray: 'ui8c',
  Int16Array: 'i16',
  Uint16Array: 'ui16',
  Int32Array: 'i32',
  Uint32Array: 'ui32',
  Float32Array: 'f32',
  Float64Array: 'f64',
  BigInt64Array: 'bi64',
  BigUint64Array: 'bui64',
};

/**
 * `value` is the result of a structured clone, and `base64Of` reads a buffer, a view or a blob.
 * Undefined means that JSON holds the value as it is. It throws a TypeError for one that has no encoding.
 */
export function encodeValue(value: unknown, base64Of: (binary: object) => string): unknown {
  const ids = new Map<object, number>();
  let isJson = true;
  const special = (encoded: unknown): unknown => {
    isJson = false;
    return encoded;
  };

  function encodeContainer(container: object, kind: string): unknown {
    const ref = ids.get(container);
    if (ref) return special({ ref });
    ids.set(container, ids.size + 1);
    if (container instanceof Map) return special(['m', ...[...container].flat().map(encode)]);
    if (container instanceof Set) return special(['s', ...[...container].map(encode)]);
    if (Array.isArray(container)) return ['a', ...Array.from(container, encode)];
    if (kind !== 'Object') throw new TypeError(`A ${kind} cannot be stored.`);
    return ['o', ...Object.entries(container).flatMap(([name, member]) => [name, encode(member)])];
  }

  function encode(each: unknown): unknown {
    if (each === null) return { v: 'null' };
    if (typeof each === 'bigint') return special({ bi: String(each) });
    if (Object.is(each, -0)) return special({ v: '-0' });
    if (each === undefined || (typeof each === 'number' && !Number.isFinite(each))) return special({ v: String(each) });
    if (typeof each !== 'object') return each;
    const kind = Object.prototype.toString.call(each).slice('[object '.length, -1);
    if (each instanceof Date) return special({ d: each.toJSON() ?? '' });
    if (each instanceof RegExp) return special({ r: { p: each.source, f: each.flags } });
    if (each instanceof Error) return special({ e: { n: each.name, m: each.message, s: each.stack ?? '' } });
    if (kind === 'ArrayBuffer') return special({ ab: { b: base64Of(each) } });
    if (VIEWS[kind]) return special({ ta: { b: base64Of(each), k: VIEWS[kind] } });
    if (kind !== 'Blob' && kind !== 'File') return encodeContainer(each, kind);
    const { type, name, lastModified } = each as File;
    return special({ blob: { b: base64Of(each), type, name, lastModified } });
  }

  const encoded = encode(value);
  return isJson ? undefined : encoded;
}

export function decodeValue(encoded: unknown): unknown {
  /** Earlier releases of Playwright wrote arrays and objects as `a` and `o`, with an `id`. */
  interface Tagged {
    ref?: number;
    id?: number;
    a?: unknown[];
    o?: { k: string; v: unknown }[];
    v?: string;
    bi?: string;
    d?: string;
    r?: { p: string; f: string };
    e?: { n: string; m: string; s: string };
    ab?: { b: string };
    ta?: { b: string; k: string };
    blob?: { b: string; type: string; name?: string; lastModified?: number };
  }
  const views = {
    i8: Int8Array,
    ui8: Uint8Array,
    ui8c: Uint8ClampedArray,
    i16: Int16Array,
    ui16: Uint16Array,
    i32: Int32Array,
    ui32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    bi64: BigInt64Array,
    bui64: BigUint64Array,
  };
  const bufferOf = ({ b }: { b: string }): ArrayBuffer => Uint8Array.from(atob(b), (byte) => byte.charCodeAt(0)).buffer;
  const containers = new Map<number, unknown>();

  function decodeContainer([tag, ...parts]: unknown[], id = containers.size + 1): unknown {
    const container = tag === 'a' ? [] : tag === 'm' ? new Map() : tag === 's' ? new Set() : {};
    containers.set(id, container);
    const members = parts.map(decode);
    for (const [at, member] of members.entries()) {
      if (Array.isArray(container)) (container as unknown[]).push(member);
      else if (container instanceof Set) container.add(member);
      else if (at % 2 === 0) continue;
      else if (container instanceof Map) container.set(members[at - 1], member);
      else
        Object.defineProperty(container, members[at - 1] as string, {
          value: member,
          enumerable: true,
          writable: true,
          configurable: true,
        });
    }
    return container;
  }

  function decode(each: unknown): unknown {
    if (Array.isArray(each)) return decodeContainer(each);
    if (typeof each !== 'object' || each === null) return each;
    const { ref, id, a, o, v, bi, d, r, e, ab, ta, blob } = each as Tagged;
    if (ref) return containers.get(ref);
    if (a) return decodeContainer(['a', ...a], id);
    if (o) return decodeContainer(['o', ...o.flatMap((member) => [member.k, member.v])], id);
    if (v === 'null') return null;
    if (v && v !== 'undefined') return Number(v);
    if (bi) return BigInt(bi);
    if (d !== undefined) return new Date(d);
    if (r) return new RegExp(r.p, r.f);
    if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
    if (ab) return bufferOf(ab);
    if (ta) return new views[ta.k as 'i8'](bufferOf(ta));
    if (!blob) return undefined;
    return blob.name === undefined ? new Blob([bufferOf(blob)], blob) : new File([bufferOf(blob)], blob.name, blob);
  }
  return decode(encoded);
}
