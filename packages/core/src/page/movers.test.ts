import { expect, onTestFinished, test, vi } from 'vitest';
import { Movers } from './movers.js';

const source = { url: 'https://shop.test/1', html: '<script src=/app.js></script>' };

test("a site's fifth page waits until the first ones have shown where it should start", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const movers = new Movers();
  for (let scout = 0; scout < 4; scout++) await movers.awaitScouts(source);
  const fifth = movers.awaitScouts(source).then(() => movers.reasonFor(source));
  for (let scout = 0; scout < 3; scout++) {
    await vi.advanceTimersByTimeAsync(100);
    movers.moved(source, 'the page read a canvas');
  }
  expect(await fifth).toBe('on pages like it, the page read a canvas');
});

test('a template that keeps moving tries dom now and then, and one page that stays ends the run', () => {
  const movers = new Movers();
  for (let page = 0; page < 3; page++) movers.moved(source, 'the page read a canvas');
  expect(Array.from({ length: 40 }, () => movers.reasonFor(source)).filter((reason) => !reason)).toHaveLength(2);
  expect(movers.reasonFor({ ...source, html: '<script src=/other.js></script>' })).toBeUndefined();
  movers.stayed(source);
  expect(movers.reasonFor(source)).toBeUndefined();
});
