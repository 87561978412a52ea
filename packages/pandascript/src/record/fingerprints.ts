import type { ToolContext, ToolStep } from '@lp/core/tools';
import { captureData, captureElement, surveyOf } from '../heal/capture.js';
import { fieldsOf } from '../heal/schema.js';
import { elementKey, keysOf, type Print, readPrints, writePrints } from '../heal/store.js';
import { stepOf } from '../lp/calls.js';
import { readScript } from '../lp/file.js';
import { scanScript } from '../lp/parse.js';

/** Keeps the fingerprints of a script while it is recorded. */
export class FingerprintKeeper {
  readonly stop: () => void;
  readonly #script: string;
  readonly #context: ToolContext;
  readonly #taken = new WeakMap<ToolStep, Print | undefined>();

  constructor(script: string, context: ToolContext) {
    this.#script = script;
    this.#context = context;
    // An action may take its element away, so that is looked at first. A failure here must not stop the action.
    this.stop = context.onTarget(async (call) => {
      const step = stepOf(call);
      if (!step || !elementKey(step)) return;
      this.#taken.set(
        call,
        await captureElement(call.page, call.element.backendNodeId, context.secrets).catch(() => undefined),
      );
    });
  }

  /** Stores the fingerprints of the step that the script now ends with. */
  async keep(call: ToolStep): Promise<void> {
    const { secrets } = this.#context;
    const step = stepOf(call);
    const key = step && elementKey(step);
    const print = this.#taken.get(call);
    let taken = new Map(key && print ? [[key, print]] : []);
    if (step?.schema)
      taken = captureData(fieldsOf(step.schema), call.page.url, await surveyOf(call.page, secrets), secrets);
    if (taken.size === 0) return;

    const { entries } = scanScript((await readScript(this.#script)).text);
    const keys = entries.flatMap((entry) => (entry.step ? keysOf(entry.step) : []));
    const stored = await readPrints(this.#script);
    const prints = Object.fromEntries(Object.entries(stored).filter(([each]) => keys.includes(each)));
    for (const [each, latest] of taken) {
      const earlier = keys
        .filter((other) => other === each)
        .slice(1)
        .map((_, index) => prints[each]?.[index] ?? null);
      prints[each] = [...earlier, latest];
    }
    await writePrints(this.#script, prints, secrets);
  }
}
