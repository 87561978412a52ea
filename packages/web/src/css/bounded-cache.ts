import { detached } from '../read/text.js';

const forgetters: (() => void)[] = [];

export function forgetCachedTexts(): void {
  for (const forget of forgetters) forget();
}

/**
 * Remembers what a function makes of a text, for every page of the process. The oldest results go when the texts
 * together pass `mostCharacters`. A result is published only once it is complete.
 */
export function cachedByText<Result>(mostCharacters: number, make: (text: string) => Result): (text: string) => Result {
  /** What an entry costs beyond its text. */
  const OVERHEAD = 200;
  const results = new Map<string, Result>();
  let characters = 0;
  forgetters.push(() => {
    results.clear();
    characters = 0;
  });
  return (given) => {
    const known = results.get(given);
    if (known !== undefined || results.has(given)) return known as Result;
    const text = detached(given);
    const result = make(text);
    characters += text.length + OVERHEAD;
    if (characters > mostCharacters)
      for (const oldest of results.keys()) {
        results.delete(oldest);
        characters -= oldest.length + OVERHEAD;
        if (characters < mostCharacters / 2) break;
      }
    results.set(text, result);
    return result;
  };
}
