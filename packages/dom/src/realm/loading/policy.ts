// The document's Content Security Policy, which the process keeps.
import type { ScriptFacts } from '../../services.js';
import { call, plainJson } from '../bridge.js';
import { lookNative } from '../dom/idl.js';
import { pageDocument } from '../dom/nodes/document.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr, closestTag } from '../dom/nodes/walk.js';
import { OWNER } from '../dom/slots.js';
import { defineGlobal } from '../globals.js';

// biome-ignore lint/security/noGlobalEval: a `javascript:` URL and the user's own script are run by it
export const globalEval = eval;

let isUserScript = false;

/** As in DevTools, the policy does not bind the user's own script while it runs. */
export function runUserScript(code: string): unknown {
  isUserScript = true;
  try {
    return globalEval(code);
  } finally {
    isUserScript = false;
  }
}

export const allowsScript = (script: ScriptFacts): boolean => call('allowsScript', plainJson(script));

/** Replaces each way to make code from a string. V8 can forbid that only as a context is made, before any `meta`. */
function enforceOnStrings(): void {
  if (allowsScript({ use: 'eval' })) return;
  const guarded = (Original: (...args: unknown[]) => unknown) => {
    const run = (args: unknown[]) => {
      if (isUserScript || (Original === globalEval && typeof args[0] !== 'string')) return Original(...args);
      throw new EvalError(
        "Evaluating a string as JavaScript violates the Content Security Policy, which lacks 'unsafe-eval'.",
      );
    };
    return lookNative(
      new Proxy(Original, { apply: (_, __, args) => run(args), construct: (_, args) => run(args) as object }),
    );
  };
  for (const sample of [() => {}, async () => {}, function* () {}, async function* () {}]) {
    const prototype = Object.getPrototypeOf(sample);
    Object.defineProperty(prototype, 'constructor', { value: guarded(prototype.constructor) });
  }
  defineGlobal('Function', Function.prototype.constructor);
  defineGlobal('eval', guarded(globalEval as () => unknown));
}
enforceOnStrings();

onElement('meta', {
  onlyWith: 'http-equiv',
  connected(meta) {
    const isPolicy = attr(meta, 'http-equiv')?.toLowerCase() === 'content-security-policy';
    if (!isPolicy || meta[OWNER] !== pageDocument || !closestTag(meta, 'head')) return;
    call('addPolicy', attr(meta, 'content') ?? '');
    enforceOnStrings();
  },
});
