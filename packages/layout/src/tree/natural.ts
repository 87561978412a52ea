// The sizes that Chromium gives replaced elements and form controls where their styles give none.
import type { ComputedStyle } from '@lp/web/css/style';
import { controlValue, inputType, isListBox, optionLabel } from '@lp/web/read/controls';
import type { PageElement } from '@lp/web/read/snapshot';
import { transformText } from '@lp/web/read/text';
import { childElements, filterElements, isHtml, parentElement } from '@lp/web/read/walk';
import { largest, pixels, snapUp, sum } from '../modes/units.js';
import type { Natural } from './box.js';
import { type NaturalSize, svgSize } from './svg-size.js';
import { fontOf } from './traits.js';

/** `pending` is an image that has not been fetched. */
export type ImageSize = NaturalSize | 'broken' | 'pending';

/** A text area keeps room for a scroll bar, even where none is drawn. */
const SCROLL_BAR_WIDTH = 15;
const MENU_PADDING = 20;
const DEFAULT_FIELD_SIZE = 20;
const DEFAULT_LIST_ROWS = 4;
const GROUPED_OPTION_INDENT = '    ';
const NOTHING: Natural = { width: 0, height: 0 };
const TOGGLE_SIDE = 13;
const BUTTON_LABELS: Record<string, string> = { submit: 'Submit', reset: 'Reset', button: '' };

/** The width of each date and time field, as so many times the font's size plus so many pixels. */
const DATE_WIDTHS: Record<string, [ems: number, pixels: number]> = {
  date: [6.55, 33],
  time: [3.75, 49],
  'datetime-local': [8.65, 91],
  month: [7.3, 53],
  week: [6.4, 57],
};

function countOf(element: PageElement, attribute: string): number | undefined {
  const count = Number.parseInt(element.attribs[attribute] ?? '', 10);
  return count > 0 ? count : undefined;
}

const textWidth = (text: string, style: ComputedStyle): number =>
  snapUp(fontOf(style).measure(transformText(text, style.textTransform)));

/** These names have no average width of their own in Chromium, which takes that of the digit zero. */
function fieldWidths(style: ComputedStyle): { average: number; max: number } {
  const font = fontOf(style);
  if (!/^(?:Helvetica|Courier|Times|Lucida Grande|Geneva|Monaco)$/.test(style.fontFamily[0] ?? ''))
    return font.fieldWidths;
  const zero = font.measure('0') - style.letterSpacing;
  return { average: zero, max: zero };
}

/** An author's value for any of these turns a control's native look off. */
const RESTYLING = ['background-color', 'background-image', 'border-top-width', 'border-top-left-radius'];

const looksNative = (style: ComputedStyle): boolean =>
  style.appearance === 'auto' && !RESTYLING.some((property) => style.isAuthored(property));

/** One line of text, which is never lower than the font's own line. */
function fieldLine(style: ComputedStyle, width: number, lineHeight = fontOf(style).lineHeight): Natural {
  const { normalLineHeight, ascent, descent } = fontOf(style);
  const height = Math.max(lineHeight, normalLineHeight);
  return { width, height, baseline: ascent + Math.floor((height - ascent - descent) / 2) };
}

function textField(input: PageElement, style: ComputedStyle): Natural {
  const { average, max } = fieldWidths(style);
  const { min: lowest, max: highest, step = '1' } = input.attribs;
  const isBounded = inputType(input) === 'number' && lowest && highest && step !== 'any';
  const decimals = step.includes('.') ? step.length - step.indexOf('.') : 0;
  const digits = isBounded
    ? largest([lowest, highest], (bound) => String(Math.trunc(Number(bound))).length) + decimals
    : 0;
  const size = digits || (inputType(input) === 'number' ? undefined : countOf(input, 'size')) || DEFAULT_FIELD_SIZE;
  const width = Math.ceil((average + style.letterSpacing) * size + max - average) + (digits ? SCROLL_BAR_WIDTH : 0);
  return { ...fieldLine(style, width), textWidth: textWidth(controlValue(input), style) };
}

function inputSize(input: PageElement, style: ComputedStyle): Natural {
  const type = inputType(input) ?? 'text';
  const { lineHeight, normalLineHeight } = fontOf(style);
  const label = BUTTON_LABELS[type];
  if (label !== undefined) {
    const width = textWidth(input.attribs.value ?? label, style);
    return fieldLine(style, width, looksNative(style) ? normalLineHeight : lineHeight);
  }
  const date = DATE_WIDTHS[type];
  if (date) return fieldLine(style, Math.round(date[0] * style.fontSize + date[1]));
  if (isToggle(input)) return { width: TOGGLE_SIDE, height: TOGGLE_SIDE, baseline: TOGGLE_SIDE, above: 1 };
  if (type === 'range') return { width: 129, height: 16, baseline: 16 + pixels(style.paddingBottom, 0), above: 1 };
  if (type === 'color') return { width: 4, height: 23, baseline: 19, above: 1 };
  if (type !== 'file') return textField(input, style);
  const width = Math.ceil(fontOf(style).measure('0') * 34);
  return { width, height: Math.max(lineHeight, normalLineHeight + 6), baseline: fontOf(style).ascent + 3, above: 0 };
}

function selectSize(select: PageElement, style: ComputedStyle): Natural {
  const { normalLineHeight, ascent, descent } = fontOf(style);
  if (isListBox(select)) {
    const rowHeight = Math.max(normalLineHeight, Math.round(style.fontSize * 1.2)) + 1;
    return { height: (countOf(select, 'size') ?? DEFAULT_LIST_ROWS) * rowHeight };
  }
  const widthOf = (option: PageElement) => {
    const label = (parentElement(option)?.name === 'optgroup' ? GROUPED_OPTION_INDENT : '') + optionLabel(option);
    // Each word is measured by itself here, so none is kerned against a space.
    return sum(label.split(/( )/), (word) => fontOf(style).measure(transformText(word, style.textTransform)));
  };
  const width = Math.ceil(
    largest(
      filterElements(select, ({ name }) => name === 'option'),
      widthOf,
    ),
  );
  if (style.appearance === 'none') return fieldLine(style, width);
  return {
    width: width + MENU_PADDING,
    height: ascent + descent + 2,
    baseline: ascent + 1,
  };
}

function textAreaSize(area: PageElement, style: ComputedStyle): Natural {
  const columns = countOf(area, 'cols') ?? DEFAULT_FIELD_SIZE;
  const scrollBar = style.overflowY === 'hidden' ? 0 : SCROLL_BAR_WIDTH;
  const width = Math.ceil((fieldWidths(style).average + style.letterSpacing) * columns) + scrollBar;
  return { width, height: fontOf(style).lineHeight * (countOf(area, 'rows') ?? 2) };
}

export const isImage = (element: PageElement): boolean => element.name === 'img' || inputType(element) === 'image';

const isToggle = (input: PageElement): boolean => inputType(input) === 'checkbox' || inputType(input) === 'radio';

/** Undefined for an element that shows its children or generated content, or the text of a broken image. */
export function naturalSizeOf(
  element: PageElement,
  style: ComputedStyle,
  images: { imageSize(image: PageElement): ImageSize },
): Natural | undefined {
  if (!isHtml(element)) return element.name === 'svg' ? svgSize(element.attribs) : undefined;
  if (isImage(element)) {
    const image = images.imageSize(element);
    if (image === 'pending') return { ...NOTHING, pending: 'image' };
    return image === 'broken' ? undefined : image;
  }
  switch (element.name) {
    case 'input':
      return isToggle(element) && style.appearance === 'none' ? undefined : inputSize(element, style);
    case 'select':
      return selectSize(element, style);
    case 'textarea':
      return textAreaSize(element, style);
    case 'canvas': {
      const [width, height] = [countOf(element, 'width') ?? 300, countOf(element, 'height') ?? 150];
      return { width, height, ratio: width / height };
    }
    case 'audio':
      return { width: 300, height: 54 };
    case 'iframe':
      return { width: 300, height: 150 };
    case 'video':
    case 'embed': {
      const { src, poster } = element.attribs;
      return {
        width: 300,
        height: 150,
        pending: src || poster || childElements(element).length > 0 ? 'media' : undefined,
      };
    }
    case 'object':
      return element.children.length > 0 && !element.attribs.data
        ? undefined
        : { width: 300, height: 150, pending: 'media' };
    case 'progress':
    case 'meter':
      return NOTHING;
    default:
      return undefined;
  }
}
