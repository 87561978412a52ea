// The subclasses of Event, each made on first use from its parent and its members' defaults.
import { extend, lazyGlobal, loosen } from '../../globals.js';
import { asInterface, constants } from '../idl.js';
import { STATE } from '../slots.js';
import { Event, type EventInit } from './event.js';

type Members = Record<string, unknown>;

const KEYS = () => ({ ctrlKey: false, shiftKey: false, altKey: false, metaKey: false });
const zeros = (names: string): Members => Object.fromEntries(names.split(' ').map((name) => [name, 0]));

const TYPES: Record<string, () => [parent: string, members: Members, legacyArguments?: string]> = {
  CustomEvent: () => ['Event', { detail: null }, 'detail'],
  UIEvent: () => ['Event', { view: null, detail: 0, which: 0, sourceCapabilities: null }, 'view detail'],
  FocusEvent: () => ['UIEvent', { relatedTarget: null }],
  InputEvent: () => ['UIEvent', { data: null, inputType: '', isComposing: false, dataTransfer: null }],
  CompositionEvent: () => ['UIEvent', { data: '' }, 'view data'],
  TextEvent: () => ['UIEvent', { data: '' }, 'view data'],
  TouchEvent: () => ['UIEvent', { ...KEYS(), touches: [], targetTouches: [], changedTouches: [] }],
  KeyboardEvent: () => [
    'UIEvent',
    { ...KEYS(), ...zeros('location keyCode charCode'), key: '', code: '', repeat: false, isComposing: false },
    'view key location ctrlKey altKey shiftKey metaKey',
  ],
  MouseEvent: () => [
    'UIEvent',
    { ...KEYS(), ...zeros('screenX screenY clientX clientY movementX movementY button buttons'), relatedTarget: null },
    'view detail screenX screenY clientX clientY ctrlKey altKey shiftKey metaKey button relatedTarget',
  ],
  PointerEvent: () => [
    'MouseEvent',
    {
      ...zeros('pointerId pressure tangentialPressure tiltX tiltY twist'),
      width: 1,
      height: 1,
      pointerType: '',
      isPrimary: false,
    },
  ],
  WheelEvent: () => ['MouseEvent', zeros('deltaX deltaY deltaZ deltaMode')],
  DragEvent: () => ['MouseEvent', { dataTransfer: null }],
  AnimationEvent: () => ['Event', { animationName: '', elapsedTime: 0, pseudoElement: '' }],
  TransitionEvent: () => ['Event', { propertyName: '', elapsedTime: 0, pseudoElement: '' }],
  BeforeUnloadEvent: () => ['Event', {}],
  ClipboardEvent: () => ['Event', { clipboardData: null }],
  CloseEvent: () => ['Event', { wasClean: false, code: 0, reason: '' }],
  CommandEvent: () => ['Event', { source: null, command: '' }],
  ErrorEvent: () => ['Event', { message: '', filename: '', lineno: 0, colno: 0, error: undefined }],
  FormDataEvent: () => ['Event', { formData: null }],
  HashChangeEvent: () => ['Event', { oldURL: '', newURL: '' }],
  MediaQueryListEvent: () => ['Event', { media: '', matches: false }],
  MessageEvent: () => [
    'Event',
    { data: null, origin: '', lastEventId: '', source: null, ports: [] },
    'data origin lastEventId source ports',
  ],
  PageTransitionEvent: () => ['Event', { persisted: false }],
  PopStateEvent: () => ['Event', { state: null, hasUAVisualTransition: false }],
  ProgressEvent: () => ['Event', { lengthComputable: false, loaded: 0, total: 0 }],
  PromiseRejectionEvent: () => ['Event', { promise: undefined, reason: undefined }],
  StorageEvent: () => [
    'Event',
    { key: null, oldValue: null, newValue: null, url: '', storageArea: null },
    'key oldValue newValue url storageArea',
  ],
  SubmitEvent: () => ['Event', { submitter: null }],
  ToggleEvent: () => ['Event', { oldState: '', newState: '' }],
};

const MODIFIERS: Record<string, string> = { Control: 'ctrlKey', Shift: 'shiftKey', Alt: 'altKey', Meta: 'metaKey' };
const made = new Map<string, typeof Event>([['Event', Event]]);

function defineGetter(prototype: object, name: string, read: (members: Members) => unknown): void {
  Object.defineProperty(prototype, name, {
    configurable: true,
    get(this: Event) {
      return read(this[STATE].members);
    },
  });
}

function addDerivedMembers(name: string, type: typeof Event): void {
  const { prototype } = type;
  if (name === 'MouseEvent' || name === 'KeyboardEvent')
    extend<Event>(prototype, {
      getModifierState(key: string) {
        return !!this[STATE].members[MODIFIERS[key] ?? ''];
      },
    });
  if (name === 'MouseEvent') {
    defineGetter(prototype, 'which', ({ button }) => Number(button) + 1);
    for (const alias of ['fromElement', 'toElement'])
      defineGetter(prototype, alias, ({ relatedTarget }) => relatedTarget);
    (require('../../layout/mouse-position.js') as typeof import('../../layout/mouse-position.js')).definePosition(
      prototype,
    );
  }
  if (name === 'KeyboardEvent') {
    defineGetter(prototype, 'which', ({ keyCode }) => keyCode);
    constants(type, {
      DOM_KEY_LOCATION_STANDARD: 0,
      DOM_KEY_LOCATION_LEFT: 1,
      DOM_KEY_LOCATION_RIGHT: 2,
      DOM_KEY_LOCATION_NUMPAD: 3,
    });
  }
  if (name === 'WheelEvent') constants(type, { DOM_DELTA_PIXEL: 0, DOM_DELTA_LINE: 1, DOM_DELTA_PAGE: 2 });
  if (name === 'InputEvent')
    extend<Event>(prototype, {
      getTargetRanges() {
        return this[STATE].members.targetRanges ?? [];
      },
    });
  if (name === 'PointerEvent') extend(prototype, { getCoalescedEvents: () => [], getPredictedEvents: () => [] });
}

function makeType(name: string): typeof Event {
  const [parent, defaults, legacyArguments] = (TYPES[name] as (typeof TYPES)[string])();
  class Subclass extends eventType(parent) {
    constructor(type: string, init?: EventInit | null) {
      super(type, init);
      const { members } = this[STATE];
      for (const key in defaults) members[key] = init?.[key] === undefined ? defaults[key] : init[key];
    }
  }
  loosen(Subclass.prototype);
  for (const key in defaults) defineGetter(Subclass.prototype, key, (members) => members[key]);
  if (legacyArguments)
    extend<Event>(Subclass.prototype, {
      [`init${name}`](type: string, bubbles?: boolean, cancelable?: boolean, ...values: unknown[]) {
        this.initEvent(type, bubbles, cancelable);
        for (const [index, key] of legacyArguments.split(' ').entries())
          this[STATE].members[key] = values[index] ?? defaults[key];
      },
    });
  addDerivedMembers(name, Subclass);
  made.set(name, asInterface(name, Subclass));
  return Subclass;
}

export const eventType = (name: string): typeof Event => made.get(name) ?? makeType(name);

/** The class for an argument of `document.createEvent`, such as `MouseEvents`. */
export function legacyEventType(alias: string): typeof Event | undefined {
  const wanted = alias.toLowerCase().replace(/s$/, '');
  if (/^(html|svg)?event$/.test(wanted)) return Event;
  // Pages detect a touch screen by whether this throws.
  const name = Object.keys(TYPES).find((key) => key.toLowerCase() === wanted && key !== 'TouchEvent');
  return name ? eventType(name) : undefined;
}

for (const name in TYPES) lazyGlobal(name, eventType);
