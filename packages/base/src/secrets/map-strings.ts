const isPlain = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.prototype.toString.call(value) === '[object Object]';

/** Copies a JSON-like value with every string changed, and every key too if `changeKey` is given. Bytes pass through. */
export function mapStrings<T>(value: T, change: (text: string) => string, changeKey = (key: string) => key): T {
  const visit = (item: unknown): unknown => {
    if (typeof item === 'string') return change(item);
    if (Array.isArray(item)) return item.map(visit);
    if (!isPlain(item)) return item;
    if (typeof item.toJSON === 'function') return visit(item.toJSON());
    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [changeKey(key), visit(inner)]));
  };
  return visit(value) as T;
}
