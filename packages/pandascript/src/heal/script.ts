// Healing for a script in a file: its fingerprints are read before the run, and both are written after it.
import { LpError, toLpError } from '@lp/core/base';
import type { Entry } from '../lp/parse.js';
import { printStep } from '../lp/print.js';
import type { ReplayOptions } from '../run/replay.js';
import { Healer } from './healer.js';
import { healScript } from './rewrite.js';
import { keysOf, type Prints, printPrints, readPrints, writePrints } from './store.js';

/** Writes what was healed. The fingerprints of other steps are renewed only by a run that passed. */
async function save(
  path: string,
  healer: Healer,
  before: Prints,
  passed: boolean,
  { context, run }: ReplayOptions,
): Promise<void> {
  const prints: Prints = {};
  const replacements = [];
  for (const [entry, { step, stored, fresh }] of healer.slots) {
    const isHealed = step !== entry.step;
    if (isHealed) replacements.push({ line: entry.line, original: entry.text, lines: [printStep(step)] });
    for (const key of keysOf(step))
      prints[key] = [
        ...(prints[key] ?? []),
        (passed || isHealed ? fresh.get(key) : undefined) ?? stored.get(key) ?? null,
      ];
  }
  if (replacements.length > 0) {
    const { backup } = await healScript(path, replacements).catch((thrown) => {
      const { code, message, hint } = toLpError(thrown);
      throw new LpError(code, `The healed steps ran, but ${path} is left as it was. ${message}`, { hint });
    });
    run.note(`Rewrote ${path}. The script as it was is ${backup}.`);
  }
  const kept = Object.fromEntries(Object.entries(prints).filter(([, list]) => list.some(Boolean)));
  if (printPrints(kept, context.secrets) === printPrints(before, context.secrets)) return;
  await writePrints(path, kept, context.secrets).catch((thrown) =>
    run.note(`The fingerprints were not kept. ${toLpError(thrown).message}`, 'warn'),
  );
}

export async function withHealer(
  path: string,
  entries: readonly Entry[],
  options: ReplayOptions,
  replay: (healer: Healer) => Promise<void>,
): Promise<void> {
  const before = await readPrints(path);
  const unused = new Map(Object.entries(before).map(([key, list]) => [key, [...list]]));
  const healer = new Healer(entries, (key) => unused.get(key)?.shift(), options);
  if (!options.selfHeal) return replay(healer);
  try {
    await replay(healer);
  } catch (error) {
    await save(path, healer, before, false, options).catch((unsaved) =>
      options.run.note(toLpError(unsaved).message, 'warn'),
    );
    throw error;
  }
  await save(path, healer, before, true, options);
}
