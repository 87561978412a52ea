// What happy-dom gets for each of Node's modules in the web bundle: the web's own class where there is one.
export const { Blob, ReadableStream, TextDecoder, TextEncoder, URL, URLSearchParams, crypto: webcrypto } = globalThis;

/** These serve scripts, requests and files, of which a copied document has none. */
class Absent {}

export { Absent as PerformanceEntry, Absent as PerformanceObserver };
/** An image in a `data:` URL is decoded only for its size, which stays unknown. */
export const Buffer = { from: () => new Uint8Array() };
export const isIP = (host: string): boolean => /^[\d.]+$|:/.test(host);
export const domainToASCII = (host: string): string => new URL(`http://${host}`).hostname;

/** The one script that happy-dom runs gives a window JavaScript's own classes. */
export class Script {
  runInContext(window: object): void {
    Object.assign(window, { Array, Error, Object, Promise, RangeError, SyntaxError, TypeError });
  }
}

/** The parts of `vm` and `crypto` that making a document calls. */
export default { isContext: () => false, createContext() {}, randomUUID: () => crypto.randomUUID() };
