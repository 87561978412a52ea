import { LpError } from '@lp/base/errors';
import type { Action, UploadFile } from '@lp/web/engine/contract';
import {
  closest,
  controlValue,
  findDeep,
  inputType,
  isChecked,
  isContentEditable,
  isDisabled,
  isElement,
  isTextField,
  isVisible,
  labelsOf,
  optionsOf,
  textOf,
  uniqueSelector,
} from '@lp/web/read/index';
import type { PageElement } from '@lp/web/read/snapshot';
import type { Driver } from './driver.js';
import { keyName } from './keys.js';
import type { WithoutHandle } from './steps.js';
import { describeTarget } from './target-kinds.js';
import { type Found, findTarget, type Wanted } from './targets.js';
import { trailTo } from './trail.js';
import type { Target } from './types.js';
import { fieldsValidatedBy, whyUnsent } from './unsent-form.js';

/** What an action tells its caller, beside the state of the page. */
export interface Acted {
  matches: number;
  /** Why the browser refused to send a form. */
  note?: string;
}

const CHECKABLE_ROLES = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);

const isToggle = (element: PageElement): boolean => ['checkbox', 'radio'].includes(inputType(element) ?? '');
const hasVisibleLabel = (element: PageElement): boolean => isToggle(element) && labelsOf(element).some(isVisible);
const disabled = (element: PageElement): string | undefined => {
  const button = closest(element, ({ name }) => name === 'button') ?? element;
  return isDisabled(button) ? 'is disabled' : undefined;
};

const unwritable = (element: PageElement): string | undefined =>
  disabled(element) ?? (isTextField(element) && 'readonly' in element.attribs ? 'is read-only' : undefined);

function validatedIn(action: WithoutHandle<Action> | undefined, element: PageElement): PageElement[] {
  if (action?.type === 'click') return fieldsValidatedBy(element, 'click');
  return action?.type === 'press' && action.key === 'Enter' ? fieldsValidatedBy(element, 'enter') : [];
}

function wrongKind(target: Target, { name }: PageElement, wanted: string, hint: string): LpError {
  return new LpError('not_actionable', `${describeTarget(target)} is a <${name}> that is not ${wanted}.`, { hint });
}

function unverified(target: Target, problem: string): LpError {
  return new LpError('verification_failed', `${describeTarget(target)} ${problem}.`, {
    hint: 'The page refused or undid the change. Check that this is the right element and a value that it takes.',
  });
}

/** The actions of one call. Each waits for its element, acts, waits for the page, and checks the outcome. */
export class Actions {
  readonly #driver: Driver;
  readonly #ms: number;

  constructor(driver: Driver, ms: number) {
    this.#driver = driver;
    this.#ms = ms;
  }

  /**
   * Finds the target and does what `plan` says, if it says anything.
   * Gives the element as it is afterwards, unless it has left the page.
   */
  async #run(
    target: Target,
    wanted: Wanted,
    plan: (element: PageElement) => WithoutHandle<Action> | undefined,
  ): Promise<Acted & { after(): Promise<PageElement | undefined> }> {
    const driver = this.#driver;
    for (let tries = 3; ; tries--) {
      const found: Found = await findTarget(driver, target, wanted, this.#ms);
      const { loaded, view, element, matches } = found;
      const action = plan(element);
      const id = view.idOf(element);
      const fields = new Map(validatedIn(action, element).map((field) => [view.idOf(field), field]));
      const place = { target, trail: loaded.light ? trailTo(element) : [], throughLabel: Boolean(wanted.throughLabel) };
      try {
        if (action) await driver.perform(loaded, { type: 'act', action, place }, view.snapshot.handleOf(element));
      } catch (error) {
        // The page drew the element anew between the look and the action, which has not happened.
        if ((error as LpError).code === 'stale_node' && typeof target !== 'number' && tries) continue;
        throw error;
      }
      const after = async (): Promise<PageElement | undefined> => {
        if (driver.tab.closed) return undefined;
        const { snapshot } = await driver.view({ styled: false });
        const node = driver.tab.current?.ids.find(id, snapshot);
        return node && isElement(node) ? node : undefined;
      };
      const note = await this.#whyUnsent(fields);
      return { matches, after, ...(note && { note }) };
    }
  }

  /** `fields` are those of the form that the action tried to send, as they were, by node id. */
  async #whyUnsent(fields: ReadonlyMap<number, PageElement>): Promise<string | undefined> {
    if (fields.size === 0 || this.#driver.tab.closed || this.#driver.tab.state.engine === 'static') return undefined;
    return this.#driver.read(async ({ document, ids }) => {
      const snapshot = await document.snapshot();
      for (const [id, before] of fields) {
        const after = ids.find(id, snapshot);
        if (after && isElement(after) && after.live?.focused) return whyUnsent(document, { before, after });
      }
      return undefined;
    });
  }

  /** For an action that names no element. */
  async #onPage(action: Action): Promise<Acted> {
    await this.#driver.perform(await this.#driver.ready(), { type: 'act', action });
    return { matches: 0 };
  }

  click(target: Target, type: 'click' | 'dblclick' | 'rightClick'): Promise<Acted> {
    return this.#run(target, { mayBeHidden: hasVisibleLabel, obstacle: disabled }, () => ({ type }));
  }

  async drag(target: Target, to: Target): Promise<Acted> {
    // The button must not go down before it is known where it comes up. That place may be drawn anew during the drag.
    const { element, view } = await findTarget(this.#driver, to, {}, this.#ms);
    const place = uniqueSelector(element, view.snapshot);
    const id = view.idOf(element);
    const { matches } = await this.#run(target, { obstacle: disabled }, () => ({ type: 'grab' }));
    const { snapshot } = await this.#driver.view({ styled: false });
    await this.#run(this.#driver.tab.current?.ids.find(id, snapshot) ? id : place, {}, () => ({ type: 'drop' }));
    return { matches };
  }

  type(target: Target, text: string): Promise<Acted> {
    return this.#run(target, { throughLabel: true, obstacle: unwritable }, () => ({ type: 'type', text }));
  }

  /** A page that runs no script only needs its styles worked out again. */
  async resize({ width, height }: { width: number; height: number }): Promise<Acted> {
    if (![width, height].every((side) => Number.isInteger(side) && side > 0))
      throw new LpError('usage', `${width}x${height} is not a size.`, {
        hint: 'Give a width and a height in whole pixels.',
      });
    const { document } = await this.#driver.ready();
    if (document.engine === 'static') (await document.snapshot()).styled = false;
    else {
      await this.#driver.require('browser', 'a new window size');
      await this.#onPage({ type: 'resize', width, height });
    }
    this.#driver.tab.state.viewport = { width, height };
    return { matches: 0 };
  }

  hover(target: Target): Promise<Acted> {
    return this.#run(target, {}, () => ({ type: 'hover' }));
  }

  async press(target: Target | null, pressed: string): Promise<Acted> {
    const action = { type: 'press', key: keyName(pressed) } as const;
    if (target !== null) return this.#run(target, { obstacle: disabled }, () => action);
    if (action.key !== 'Enter') return this.#onPage(action);
    const view = await this.#driver.view({ styled: true });
    const focused = findDeep(view.snapshot.root, ({ live, frame }) => Boolean(live?.focused) && !frame);
    const fields = new Map((focused ? validatedIn(action, focused) : []).map((field) => [view.idOf(field), field]));
    const acted = await this.#onPage(action);
    const note = await this.#whyUnsent(fields);
    return { ...acted, ...(note && { note }) };
  }

  scroll(x: number, y: number, target: Target | undefined): Promise<Acted> {
    const action = { type: 'scroll', x, y } as const;
    return target === undefined ? this.#onPage(action) : this.#run(target, {}, () => action);
  }

  async fill(target: Target, value: string): Promise<Acted> {
    const acted = await this.#run(target, { throughLabel: true, obstacle: unwritable }, (element) => {
      if (isTextField(element) || isContentEditable(element) || ['range', 'color'].includes(inputType(element) ?? ''))
        return { type: 'fill', value };
      throw wrongKind(target, element, 'a text field', 'Use selectOption for a select, and setChecked for a checkbox.');
    });
    const element = await acted.after();
    if (!element) return acted;
    const held = (isContentEditable(element) ? textOf(element) : controlValue(element)) ?? '';
    // A field may format what it is given, with spaces, brackets, capitals or trailing decimals.
    const core = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
    const number = (text: string): number => (/\d/.test(text) ? Number(text.replace(/[\s,$€£%]/g, '')) : Number.NaN);
    const same = core(value) ? core(held) === core(value) : !core(held) && (!value.trim() || held !== '');
    if (same || number(held) === number(value)) return acted;
    // Neither text is quoted: part of a secret could not be masked.
    if (!held) throw unverified(target, 'is empty after the fill');
    throw unverified(
      target,
      value.startsWith(held) ? `took only ${held.length} characters` : 'holds other text after the fill',
    );
  }

  async selectOption(target: Target, asked: readonly string[]): Promise<Acted & { selected: string[] }> {
    const pick = (select: PageElement) => {
      const options = optionsOf(select);
      const indexOf = (name: string): number => {
        const byValue = options.findIndex(({ value }) => value === name);
        return byValue >= 0 ? byValue : options.findIndex(({ text }) => text === name.trim());
      };
      return { options, indexes: asked.map(indexOf) };
    };
    const obstacle = (element: PageElement): string | undefined => {
      if (element.name !== 'select')
        throw wrongKind(target, element, 'a select', 'Click a custom dropdown, then its option.');
      if (asked.length > 1 && !('multiple' in element.attribs)) return 'takes only one option';
      const { options, indexes } = pick(element);
      const missing = asked[indexes.indexOf(-1)];
      const known = options.slice(0, 20).map(({ value }) => JSON.stringify(value));
      if (missing !== undefined) return `has no option "${missing}" (it has ${known.join(', ') || 'none'})`;
      return (
        disabled(element) ??
        (indexes.some((index) => options[index]?.disabled) ? 'has that option disabled' : undefined)
      );
    };
    let selected: string[] = [];
    const acted = await this.#run(target, { throughLabel: true, mayBeHidden: () => true, obstacle }, (element) => {
      const { options, indexes } = pick(element);
      selected = indexes.map((index) => options[index]?.value ?? '');
      return { type: 'select', indexes };
    });
    const element = await acted.after();
    const now = element && optionsOf(element).flatMap((option) => (option.selected ? option.value : []));
    if (now && !selected.every((value) => now.includes(value))) throw unverified(target, 'did not keep that option');
    return { matches: acted.matches, selected };
  }

  async setChecked(target: Target, checked: boolean): Promise<Acted> {
    const stateOf = (element: PageElement): boolean =>
      isToggle(element) ? Boolean(isChecked(element)) : element.attribs['aria-checked'] === 'true';
    const wanted = { throughLabel: true, mayBeHidden: hasVisibleLabel, obstacle: disabled };
    const acted = await this.#run(target, wanted, (element) => {
      if (!isToggle(element) && !CHECKABLE_ROLES.has(element.attribs.role ?? ''))
        throw wrongKind(target, element, 'a checkbox or a radio button', 'Use click.');
      if (stateOf(element) === checked) return undefined;
      if (checked || inputType(element) !== 'radio') return { type: 'click' };
      throw new LpError('not_actionable', 'A radio button cannot be unchecked.', {
        hint: 'Check another in its group.',
      });
    });
    const element = await acted.after();
    if (element && stateOf(element) !== checked)
      throw unverified(target, `is still ${checked ? 'unchecked' : 'checked'}`);
    return acted;
  }

  upload(target: Target, files: UploadFile[]): Promise<Acted> {
    const isFileInput = (element: PageElement) => inputType(element) === 'file';
    return this.#run(target, { throughLabel: true, mayBeHidden: isFileInput, obstacle: disabled }, (element) => {
      // A click on the button that sends the form would send it without the file.
      if (isTextField(element) || element.attribs.type === 'submit')
        throw wrongKind(target, element, 'a file input', 'Name an input[type=file], or the button that opens one.');
      if (!isFileInput(element)) return { type: 'choose', files };
      if (files.length < 2 || 'multiple' in element.attribs) return { type: 'upload', files };
      throw new LpError('not_actionable', `${describeTarget(target)} takes only one file.`, { hint: 'Give it one.' });
    });
  }
}
