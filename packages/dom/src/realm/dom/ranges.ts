// happy-dom's ranges and selection, with the measurements that it always gives as zero.
import HappyRange from 'happy-dom/lib/range/Range.js';
import HappySelection from 'happy-dom/lib/selection/Selection.js';
import { extend } from '../globals.js';
import { guesses, layout } from '../signals/index.js';
import { changeCount } from '../tasks.js';
import { lazy, named } from './idl.js';
import { pageDocument } from './nodes/document.js';
import { WINDOW } from './slots.js';

export const Range = named('Range', HappyRange);
export const Selection = named('Selection', HappySelection);

Object.assign(Range.prototype, { [WINDOW]: globalThis });
extend(Range.prototype, {
  getBoundingClientRect: () => layout().guessedRect(),
  getClientRects: () => [layout().guessedRect()],
});

// Its boundaries do not follow changes of the tree, so one that is used after a change may be in the wrong place.
const placedAt = new WeakMap<object, number>();
for (const name of Object.getOwnPropertyNames(Range.prototype)) {
  const { value: method } = Object.getOwnPropertyDescriptor(Range.prototype, name) ?? {};
  const isPlacing = /^(set(Start|End)|select)/.test(name);
  if (!isPlacing && !/^(\w+Contents|insertNode|toString)$/.test(name)) continue;
  Object.assign(Range.prototype, {
    [name](this: object, ...values: unknown[]) {
      if (!isPlacing && (placedAt.get(this) ?? changeCount()) !== changeCount())
        guesses().doubt('the page kept a range while it changed');
      const result = method.apply(this, values);
      placedAt.set(this, changeCount());
      return result;
    },
  });
}

const selection = lazy(() => new Selection(pageDocument as never));

export const getSelection = (): HappySelection => selection();
