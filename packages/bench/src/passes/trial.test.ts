import { beforeAll, expect, test } from 'vitest';
import { BUNDLED } from './bundled.js';
import { claimsOf } from './derived.js';
import { startTrials } from './trial.js';

let trials: Awaited<ReturnType<typeof startTrials>>;
beforeAll(async () => {
  trials = await startTrials('auto');
  return trials.close;
});

test.each(BUNDLED)('$objective passes, and fails on each changed page', async (claim) => {
  expect(Object.values(claim.changed)).not.toContain(claim.html);
  expect(await trials.play(claim)).toMatchObject({ miss: undefined, wrong: [] });
});

test('a pass on a page that was said to be false counts as wrong', async () => {
  const [claim] = claimsOf('a', '<p>A lantern by the gate</p>', 1);
  expect(await trials.play(claim)).toMatchObject({ objective: 'Verify "lantern" is visible', tried: 4, wrong: [] });
  expect((await trials.play({ ...claim, changed: { none: claim.html } })).wrong).toEqual(['none']);
});
