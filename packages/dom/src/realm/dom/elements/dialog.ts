// The members of `dialog`.
import { ask } from '../../bridge.js';
import { NUMBER } from '../slots.js';
import { perform } from '../steps.js';
import { behaviour } from './behaviour.js';

const resultOf = (result: unknown) => (result === undefined ? null : `${result}`);

export const dialog = behaviour({
  get returnValue() {
    return ask('returnValue', this[NUMBER]);
  },
  set returnValue(value) {
    ask('setReturnValue', this[NUMBER], `${value}`);
  },
  show() {
    perform('showDialog', this, false);
  },
  showModal() {
    perform('showDialog', this, true);
  },
  close(result?: string) {
    perform('closeDialog', this, resultOf(result));
  },
  requestClose(result?: string) {
    perform('requestClose', this, resultOf(result));
  },
});
