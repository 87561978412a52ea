import { named } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { Element } from '../nodes/element.js';
import { attr, closest } from '../nodes/walk.js';
import { LOCAL_NAME, PARENT } from '../slots.js';
import { addSharedMembers } from './html-element.js';

export class SVGElement extends Element {
  get ownerSVGElement() {
    return closest(this[PARENT], (element) => element[LOCAL_NAME] === 'svg');
  }
  get viewportElement() {
    return this.ownerSVGElement;
  }
}
addSharedMembers(named('SVGElement', SVGElement).prototype);

Object.defineProperty(SVGElement.prototype, 'className', {
  configurable: true,
  get(this: Element) {
    const [read, write] = [() => attr(this, 'class') ?? '', (value: string) => setAttr(this, 'class', `${value}`)];
    return {
      get animVal() {
        return read();
      },
      get baseVal() {
        return read();
      },
      set baseVal(value) {
        write(value);
      },
    };
  },
});
