import { expect, onTestFinished, test } from 'vitest';
import { casesOf } from './cases.js';
import { TUNED } from './pages.js';
import { tally } from './table.js';
import { startTrials } from './trial.js';

async function playAll(cases) {
  const trials = await startTrials({ fingerprints: true });
  onTestFinished(trials.close);
  const played = [];
  for (const each of cases) played.push(await trials.play(each));
  return played.filter(Boolean);
}

test('a sample of the cases heals nine in ten, and none onto a wrong element', async () => {
  const all = Object.entries(TUNED).flatMap(([name, html]) => [...casesOf(name, html, 3)]);
  const { surviving, healed, gone, wrong } = tally(await playAll(all.filter((_, index) => index % 3 === 0)));
  expect(Math.min(surviving, gone)).toBeGreaterThan(50);
  expect(healed / surviving).toBeGreaterThanOrEqual(0.9);
  expect(wrong).toBe(0);
});

test('a heal onto an element that is not the target counts as wrong', async () => {
  const [first] = casesOf('login', TUNED.login, 1);
  expect(await playAll([{ ...first, picksTarget: () => false }])).toMatchObject([{ outcome: 'wrong' }]);
});
