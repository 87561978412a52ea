// What lp's user asks of the document.
import type { Action } from '@lp/web/engine/contract';
import type { WireAction } from '../protocol.js';
import { call, fromBinary, parseJson, toJson } from './bridge.js';
import type { Element } from './dom/nodes/element.js';
import { nodeAt } from './dom/nodes/wrappers.js';
import { runUserScript } from './loading/policy.js';
import { user } from './loading/unload.js';
import { describeError, evaluations, reportError } from './report.js';

export async function evaluate(command: number, expression: string): Promise<void> {
  evaluations.add(command);
  try {
    call('reply', command, toJson(await runUserScript(expression)));
  } catch (error) {
    call('reply', command, describeError(error), 'evaluate_failed');
  } finally {
    evaluations.delete(command);
  }
}

const fromWire = (action: WireAction): Action =>
  'files' in action
    ? { ...action, files: action.files.map((file) => ({ ...file, bytes: fromBinary(file.bytes) })) }
    : action;

export function act(command: number, json: string, target: number): void {
  const action = fromWire(parseJson(json));
  const element = nodeAt<Element>(target) ?? undefined;
  user.hasActed ||= action.type !== 'hover' && action.type !== 'scroll';
  try {
    (require('./dom/actions.js') as typeof import('./dom/actions.js')).act(command, action, element);
  } catch (error) {
    call('reply', command, undefined);
    reportError(error);
  }
}
