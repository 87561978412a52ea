import type { CallOptions } from '@lp/core';
import { LpError } from '@lp/core/base';
import { viewOf, waitInView } from '@lp/core/internal';
import { formOwnerOf, hrefOf, type PageElement, type View } from '@lp/core/readers';
import type { ToolContext } from '@lp/core/tools';
import { nearestText } from '../text.js';
import type { ElementRef } from './clause.js';
import { IS_KIND } from './kinds.js';
import { describeElement, locate, namesOnPage, type Purpose } from './locate.js';
import { isInside } from './scopes.js';

const SHOWN_NAMES = 12;

/** The grammar could not settle what a clause means on this page, and changed nothing. A model may be able to. */
export class Unresolved extends LpError {}

export interface Found {
  element: PageElement;
  backendNodeId: number;
  view: View;
}

/** Finds the one element that a clause names. */
export class Finder {
  /** The node id of the field that was filled last. */
  lastField: number | undefined;

  constructor(private readonly context: ToolContext) {}

  /** Waits for the element. Throws when it never comes, and when several fit equally well. */
  async find(ref: ElementRef, purpose: Purpose, options: CallOptions): Promise<Found> {
    const page = await this.context.page();
    const hit = await waitInView(
      page,
      (view) => {
        const found = locate(view.snapshot.root, ref, purpose);
        return found[0] && { view, first: found[0], found };
      },
      options,
    );
    if (!hit) {
      const all = namesOnPage((await viewOf(page)).snapshot.root, ref, purpose);
      const nearest = nearestText(all, ref.name ?? '');
      const names = nearest ? [...new Set([nearest, ...all])] : all;
      const has = names.slice(0, SHOWN_NAMES).map((name) => `'${name}'`);
      // An exact name that is missing is the app's failure, which a model could only paper over.
      const Failure = ref.loose || (purpose === 'read' && !ref.css) || purpose === 'choose' ? Unresolved : LpError;
      throw new Failure('not_found', `Cannot find ${describeElement(ref)} on ${page.url}.`, {
        hint:
          has.length > 0
            ? `The page has ${has.join(', ')}${names.length > has.length ? ' and more' : ''}.`
            : 'Check the steps before this one.',
        url: page.url,
      });
    }
    const { view, first, found } = hit;
    const [element = first, ...others] = ref.css ? [first] : this.#narrow(found, view);
    if (others.length === 0) return { element, backendNodeId: view.idOf(element), view };
    throw new Unresolved('not_found', `${found.length} elements fit ${describeElement(ref)} on ${page.url}.`, {
      hint: "Say which: the first 'Name' button, 'Name' in the 'Bob' row, or a `selector` in backticks.",
      url: page.url,
    });
  }

  /** Leaves those in an open modal dialog, then those in the form being filled. Links to one address count as one. */
  #narrow(found: PageElement[], view: View): PageElement[] {
    if (found.length === 1) return found;
    const modals = locate(view.snapshot.root, { kind: 'dialog' }, 'see').filter(
      (dialog) => dialog.live?.topLayer || dialog.attribs['aria-modal'] === 'true',
    );
    const form = this.#formBeingFilled(view);
    let left = found;
    for (const prefers of [
      (element: PageElement) => modals.some((modal) => isInside(element, modal)),
      (element: PageElement) => form && (element === form || (!IS_KIND.link(element) && formOwnerOf(element) === form)),
    ])
      if (left.some(prefers)) left = left.filter(prefers);
    const [target, ...others] = left.map((element) => (IS_KIND.link(element) ? hrefOf(element) : undefined));
    return target && !/#$|^javascript:/.test(target) && others.every((other) => other === target)
      ? left.slice(0, 1)
      : left;
  }

  #formBeingFilled(view: View): PageElement | undefined {
    try {
      return this.lastField === undefined ? undefined : formOwnerOf(view.nodeOf(this.lastField) as PageElement);
    } catch {
      // The field was on an earlier page.
      return undefined;
    }
  }
}
