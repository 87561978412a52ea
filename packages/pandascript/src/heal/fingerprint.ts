import { controlsOf, formOwnerOf, inputType, type PageElement, roleOf } from '@lp/core/readers';
import { actorOf, ancestorsOf, type Kind, kindOf } from '../elements/names.js';
import type { Survey } from './survey.js';
import { digest } from './words.js';

/** What it takes to know an element again. It holds no field's value, and every text in it is masked. */
export interface Fingerprint {
  kind: Kind;
  tag: string;
  role: string;
  /** Its accessible name, or the text that stands where its label would. */
  name: string;
  /** The attributes that no element of its kind shared with it. */
  attributes: Record<string, string>;
  /** How many other elements of its kind had its name. */
  twins: number;
  /** The text that told its row, card or section from all others. */
  anchor?: string;
  /** The other texts there. */
  beside: string[];
  /** How many texts that scope held. */
  reach: number;
  item?: string;
  heading?: string;
  form?: string;
  region?: Region;
  /** Which of `heading` and `form` no twin shared. */
  telling: ('heading' | 'form')[];
  /** Digests of its nearest peers, which it must never be taken for. */
  others: string[];
}

/** The part of a page that an element is in. `content` is all that lies outside the others. */
export type Region = (typeof REGIONS)[number];
export const REGIONS = ['content', 'header', 'footer', 'aside', 'dialog'] as const;

/** Navigation counts as header, since a redesign moves links between the two. */
const REGION_OF_ROLE: Record<string, Region> = {
  banner: 'header',
  navigation: 'header',
  contentinfo: 'footer',
  complementary: 'aside',
  dialog: 'dialog',
  alertdialog: 'dialog',
};

/** The outermost landmark decides, but a dialog is apart from whatever holds it. */
export function regionOf(element: PageElement): Region {
  const regions = [...ancestorsOf(element)].flatMap((at) => REGION_OF_ROLE[roleOf(at)] ?? []);
  return regions.includes('dialog') ? 'dialog' : (regions.at(-1) ?? 'content');
}

const MOST_OTHERS = 24;
const MOST_BESIDE = 12;
const IDENTIFYING =
  /^(?:id|name|href|placeholder|autocomplete|formaction|aria-controls|data-(?:test-?id|test|cy|qa|action|id|key|sku|[a-z]+-id))$/;

/** Drops what may be a session's token, which is a secret and differs on each visit. */
export const withoutTokens = (text: string): string => text.replace(/(?=[a-z_]*\d)\w{16,}/gi, '*');

export function attributesOf(element: PageElement, survey: Survey): Record<string, string> {
  const { name = '', value } = element.attribs;
  const found = Object.entries(element.attribs).filter(
    ([key, text]) => IDENTIFYING.test(key) && text && !/^(?:#|on|off|javascript:.*)$/.test(text),
  );
  const isChoice = element.name === 'button' || /^(?:checkbox|radio)$/.test(inputType(element) ?? '');
  // A choice is known by its name and value together.
  if (isChoice && value) found.push(['name', `${name}=${value}`]);
  return Object.fromEntries(found.map(([key, text]) => [key, withoutTokens(survey.tidy(text))]));
}

/** A form's action, or with none the names of its fields. */
export function formKeyOf(form: PageElement, survey: Survey): string | undefined {
  const names = () =>
    controlsOf(form)
      .slice(0, 20)
      .flatMap(({ attribs }) => attribs.name ?? [])
      .sort()
      .join(' ');
  return withoutTokens(survey.tidy(form.attribs.action?.replace(/^#$/, '') || names())) || undefined;
}

export function formOf(element: PageElement, survey: Survey): string | undefined {
  const form = formOwnerOf(element);
  return form && formKeyOf(form, survey);
}

/** What tells an element from its peers: its name, and where that is shared its nearest landmark, its link, or whether it is only a picture. */
export function signaturesOf(element: PageElement, survey: Survey): [name: string, ...details: string[]] {
  const name = survey.titleOf(element);
  const scope = survey.scopeOf(element);
  const { href } = attributesOf(element, survey);
  const details = [
    `${scope && survey.landmarks(scope, element)[0]}`,
    ...(href ? [href] : []),
    survey.countTexts(element) > 0 ? 'words' : 'no words',
  ];
  return [digest(name), ...details.map((detail) => digest(`${name}\n${detail}`))];
}

/** The first landmark around an element, unless that scope holds a twin or a twin has the same text beside it. */
function anchorOf(
  element: PageElement,
  twins: PageElement[],
  survey: Survey,
): { scope?: PageElement; anchor?: string } {
  const scope = survey.scopeOf(element);
  const [anchor] = scope ? survey.landmarks(scope, element) : [];
  if (!scope || anchor === undefined) return {};
  const reach = survey.countTexts(scope);
  const isShared = (twin: PageElement) => {
    const other = survey.scopeWith(twin, anchor, reach);
    return survey.contains(scope, twin) || (!!other && !survey.contains(other, element));
  };
  return twins.some(isShared) ? {} : { scope, anchor };
}

export function fingerprintOf(target: PageElement, survey: Survey): Fingerprint {
  const element = actorOf(target);
  const kind = kindOf(element);
  const name = survey.titleOf(element);
  const peers = survey.peers(kind, element.name).filter((peer) => !survey.contains(element, peer));
  const { id } = element.attribs;
  // Of two fields with one id the first takes both labels, and the second would have its name if it were gone.
  const twins = peers.filter((peer) => survey.titleOf(peer) === name || (!!id && peer.attribs.id === id));
  const taken = new Set(peers.flatMap((peer) => Object.entries(attributesOf(peer, survey)).map(String)));

  const { scope, anchor } = anchorOf(element, twins, survey);
  const texts = scope ? survey.textsIn(scope) : [];
  const heading = survey.headingOf(element);
  const form = formOf(element, survey);

  const distance = (peer: PageElement) => Math.abs(survey.positionOf(peer) - survey.positionOf(element));
  const nearest = [peers, twins].flatMap((list) =>
    list.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_OTHERS),
  );
  const own = signaturesOf(element, survey);
  const others = nearest.flatMap((peer) => {
    const [plain, ...details] = signaturesOf(peer, survey);
    return twins.includes(peer) ? details : [plain];
  });
  return {
    kind,
    tag: element.name,
    role: roleOf(element),
    name,
    attributes: Object.fromEntries(
      Object.entries(attributesOf(element, survey)).filter((pair) => !taken.has(String(pair))),
    ),
    twins: twins.length,
    anchor,
    beside: [...new Set(texts)]
      .filter((text) => text !== anchor && text !== name)
      .slice(0, texts.length > MOST_BESIDE ? 0 : undefined),
    reach: texts.length,
    item: survey.itemOf(element),
    heading,
    form,
    region: regionOf(element),
    telling: [
      ...(heading && twins.every((twin) => survey.headingOf(twin) !== heading) ? (['heading'] as const) : []),
      ...(form && twins.every((twin) => formOf(twin, survey) !== form) ? (['form'] as const) : []),
    ],
    others: [...new Set(others)].filter((other) => !own.includes(other)),
  };
}
