import { isDeepStrictEqual } from 'node:util';
import type { Page } from '@lp/core';
import { LpError, toLpError } from '@lp/core/base';
import { viewOf } from '@lp/core/internal';
import { type PageElement, queryAll } from '@lp/core/readers';
import type { ToolResult } from '@lp/core/tools';
import { callOf } from '../lp/calls.js';
import { fingerprintPath } from '../lp/file.js';
import type { Entry } from '../lp/parse.js';
import { printStep } from '../lp/print.js';
import { commandFor, type Step } from '../lp/step.js';
import { hasPlaceholder } from '../run/check.js';
import { callOptionsOf, performStep } from '../run/perform.js';
import type { ReplayOptions } from '../run/replay.js';
import type { StepInfo } from '../run/run.js';
import { captureData, elementIn, surveyOf, walkFields } from './capture.js';
import { matchesOf } from './data.js';
import { matchData } from './data-match.js';
import { fingerprintOf } from './fingerprint.js';
import { guessElement } from './guess.js';
import { describePrint, hasLeftRegion, hasSlid, type Match, matchFingerprint } from './match.js';
import { hasChangedMeaning } from './meaning.js';
import { fieldsOf, withSelectors } from './schema.js';
import { countsSiblings, repairedSelector } from './selector.js';
import { elementKey, fieldKey, keysOf, type Print, pageKeyOf } from './store.js';
import { Survey } from './survey.js';
import { isSameName } from './words.js';

type Extract = Step & { schema: string };

interface Slot {
  file?: string;
  /** The entry's step, or the one that has replaced it. */
  step: Step;
  stored: Map<string, Print>;
  /** Taken in this run. */
  fresh: Map<string, Print>;
}

const unhealed = (error: LpError, why: string): LpError =>
  new LpError(error.code, `${error.message}\n  not healed: ${why}`, {
    hint: 'If the page has changed on purpose, edit this line. Recording it again keeps a fingerprint for next time.',
    url: error.url,
  });

/**
 * How the element that a step is about to use differs from its fingerprint, if it does. With no `selector` the
 * element is a healed one, which may have a new name but must be in the same part of the page.
 */
function changeOf(
  selector: string | undefined,
  element: PageElement,
  stored: Print,
  now: Print,
  survey: Survey,
): string | undefined {
  const [print, isSamePage] = [stored.element, !stored.page || stored.page === now.page];
  if (!print || !now.element) return undefined;
  const before = `where this step used the ${describePrint(print)} before`;
  if (selector === undefined)
    return isSamePage && hasLeftRegion(element, print) ? `is in another part of the page than ${before}` : undefined;
  if (hasChangedMeaning(element, print, survey)) return `is now the ${describePrint(now.element)}, ${before}`;
  // A number in a selector often counts rows.
  const mayCount = countsSiblings(selector) || (print.twins > 0 && /\d/.test(selector));
  const isReplaced = print.role !== 'link' && print.kind !== 'other' && now.element.name !== print.name;
  // Where only its name is known, that has to stay.
  const isRenamed = !stored.page && mayCount && !isSameName(now.element.name, print.name);
  return isRenamed || (isSamePage && (mayCount || isReplaced) && hasSlid(selector, print, survey))
    ? 'now matches another element than the one that this step used before'
    : undefined;
}

/**
 * Runs a script's steps, and stops one whose element is not that of its fingerprint. With `selfHeal` it finds the
 * element again. Scripts and cached runs both go through it.
 */
export class Healer {
  readonly slots = new Map<Entry, Slot>();
  readonly #options: ReplayOptions;
  /** The slots whose selector matched, but not the element that the step is about. */
  readonly #hasChanged = new Set<Slot>();

  /** `printOf` gives what is known of the target of one key of a step. It is asked in the order of the script. */
  constructor(
    entries: readonly Entry[],
    printOf: (key: string, entry: Entry) => Print | null | undefined,
    options: ReplayOptions,
  ) {
    this.#options = options;
    for (const entry of entries) {
      if (!entry.step) continue;
      const slot: Slot = { step: entry.step, stored: new Map(), fresh: new Map(), file: entry.file };
      for (const key of keysOf(entry.step)) {
        const print = printOf(key, entry);
        if (print) slot.stored.set(key, print);
      }
      this.slots.set(entry, slot);
    }
  }

  async perform(entry: Entry, step: Step, info: StepInfo): Promise<ToolResult> {
    const { context, run } = this.#options;
    const slot = this.slots.get(entry);
    if (!this.#options.selfHeal) return slot && elementKey(step) ? this.#runAndKeep(step, slot) : this.#run(step);
    if (!slot || keysOf(step).length === 0)
      return this.#run(step).catch((thrown) => {
        const error = toLpError(thrown);
        const isCheck =
          ['wait_failed', 'not_found', 'assertion_failed'].includes(error.code) &&
          commandFor(step).call.effect === 'read';
        throw isCheck ? unhealed(error, `${step.command} is a check, and healing it would hide a real failure`) : error;
      });
    const page = await context.page();
    const result = await (step.schema ? this.#extract(step as Extract, slot, page) : this.#act(entry, slot, page));
    if (slot.step !== step) {
      info.healed = true;
      if (entry.file) run.note(`Healed ${entry.file}:${entry.line}: ${printStep(slot.step)}`);
    }
    return result;
  }

  #run(step: Step): Promise<ToolResult> {
    return performStep(step, this.#options.context, callOptionsOf(this.#options));
  }

  #survey(page: Page): Promise<Survey> {
    return surveyOf(page, this.#options.context.secrets, { signal: this.#options.run.signal });
  }

  #filledBefore(slot: Slot): string | undefined {
    const slots = [...this.slots.values()];
    const step = slots[slots.indexOf(slot) - 1]?.step;
    return step && /^(?:TYPE|TYPE_KEYS|SELECT|CHECK|UPLOAD)$/.test(step.command) && elementKey(step)
      ? step.selector
      : undefined;
  }

  /** On a wizard that has not moved on, the last step's "Next" must not be taken for this step's. */
  #wasUsedEarlier(element: PageElement, selector: string, survey: Survey): boolean {
    const print = fingerprintOf(element, survey);
    return [...this.slots].some(
      ([entry, { step, fresh }]) =>
        entry.step &&
        entry.step.selector !== selector &&
        isDeepStrictEqual(fresh.get(elementKey(step) ?? '')?.element, print),
    );
  }

  #isSamePage(print: Print | undefined, page: Page): boolean {
    return !print?.page || print.page === pageKeyOf(page.url, this.#options.context.secrets);
  }

  /** Runs a step, and only when it passes makes it the slot's, with the fingerprint from just before it. */
  async #runAndKeep(step: Step, slot: Slot): Promise<ToolResult> {
    const { context } = this.#options;
    const stored = slot.stored.get(elementKey(slot.step) ?? '');
    let print: Print | undefined;
    const stop = context.onTarget(async ({ page, element }) => {
      const view = await viewOf(page);
      const node = elementIn(view, element.backendNodeId);
      if (!node) return;
      const survey = new Survey(view.snapshot.root, context.secrets);
      print = { page: pageKeyOf(page.url, context.secrets), element: fingerprintOf(node, survey) };
      const change =
        stored?.element && changeOf(step === slot.step ? step.selector : undefined, node, stored, print, survey);
      if (!change) return;
      this.#hasChanged.add(slot);
      throw new LpError('not_found', `${step.selector} ${change}.`, {
        hint: `Run with --self-heal to look for that element. If this one is right, delete its line from ${fingerprintPath(slot.file ?? '')}.`,
        url: page.url,
      });
    });
    const result = await this.#run(step).finally(stop);
    slot.step = step;
    const key = elementKey(step);
    if (key && print) slot.fresh.set(key, print);
    return result;
  }

  async #act({ comment }: Entry, slot: Slot, page: Page): Promise<ToolResult> {
    const { step } = slot;
    const selector = step.selector ?? '';
    const print = slot.stored.get(elementKey(step) ?? '');
    const isSamePage = this.#isSamePage(print, page);
    const fingerprint = isSamePage ? print?.element : undefined;
    const outcome = await this.#runAndKeep(step, slot).catch(toLpError);
    if (!(outcome instanceof LpError)) return outcome;
    if (outcome.code !== 'not_found') throw outcome;

    const survey = await this.#survey(page);
    // With a match, what was not found is something else, such as an option.
    if (!this.#hasChanged.delete(slot) && queryAll(survey.root, selector, 1).length > 0) throw outcome;
    let match: Match = { problem: `this step was recorded on another page (${print?.page})` };
    if (fingerprint) match = matchFingerprint(fingerprint, survey);
    else if (isSamePage)
      match = guessElement({ tool: callOf(step).tool, selector, comment, filled: this.#filledBefore(slot) }, survey);

    if ('element' in match && this.#wasUsedEarlier(match.element, selector, survey))
      match = { problem: 'the only element that fits is the one that an earlier step used' };

    const healed =
      'element' in match
        ? ({ ...step, selector: repairedSelector(selector, match.element, survey.root) } as Step)
        : await this.#propose(step, unhealed(outcome, match.problem), comment);
    return this.#runAndKeep(healed, slot).catch((thrown) => {
      const { code, message } = toLpError(thrown);
      throw code === 'aborted' || code === 'timeout'
        ? thrown
        : unhealed(outcome, `${printStep(healed)} failed too. ${message}`);
    });
  }

  /** Asks the model, and takes only the selector or schema from its answer. Throws `error` if there is none. */
  async #propose(step: Step, error: LpError, intent?: string): Promise<Step> {
    const { hooks, run, context } = this.#options;
    const proposal = await (await hooks?.())?.propose({ step, error, intent, signal: run.signal, run });
    if (!proposal) throw error;
    const part = proposal.command === 'EXTRACT' ? proposal.schema : proposal.selector;
    if (proposal.command !== step.command || !part || hasPlaceholder(part) || context.secrets.holds(part))
      throw unhealed(error, `the model proposed ${printStep(proposal)}, which is not the same step on another element`);
    return { ...step, [step.command === 'EXTRACT' ? 'schema' : 'selector']: part };
  }

  async #extract(step: Extract, slot: Slot, page: Page): Promise<ToolResult> {
    const { context, run } = this.#options;
    let outcome = await this.#run(step).catch(toLpError);
    if (outcome instanceof LpError && outcome.code !== 'required_missing') throw outcome;

    const survey = await this.#survey(page);
    const selectors = new Map<string, string>();
    const lost: string[] = [];
    walkFields(fieldsOf(step.schema), [survey.root], (field, scopes) => {
      const print = slot.stored.get(fieldKey(field));
      if (scopes.some((scope) => matchesOf(field, [scope]).length > 0)) return;
      const selector = this.#isSamePage(print, page) ? matchData(field, scopes, print?.data, survey) : undefined;
      if (!selector && print) lost.push(field.name);
      if (selector) selectors.set(field.path, selector);
      field.selector = selector ?? field.selector;
    });
    let healed = selectors.size > 0 ? { ...step, schema: withSelectors(step.schema, selectors) } : step;
    if (healed !== step) outcome = await this.#run(healed).catch(toLpError);
    if (outcome instanceof LpError) {
      healed = (await this.#propose(
        healed,
        unhealed(outcome, 'nothing on the page is clearly the missing data'),
      )) as Extract;
      outcome = await this.#run(healed);
    } else if (lost.length > 0)
      run.note(
        `Nothing matches ${lost.join(', ')} any more, and nothing on the page is clearly the same data.`,
        'warn',
      );
    slot.step = healed;
    slot.fresh = captureData(fieldsOf(healed.schema), page.url, survey, context.secrets);
    return outcome;
  }
}
