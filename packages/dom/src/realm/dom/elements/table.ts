// The interfaces of HTML elements.
import type { Behaviour } from './behaviour.js';
import type { Reflections } from './reflect.js';

export interface Description extends Reflections {
  parent?: string;
  behaviour?: Behaviour;
}

const input = () => require('../forms/input.js') as typeof import('../forms/input.js');
const select = () => require('../forms/select.js') as typeof import('../forms/select.js');
const form = () => require('../forms/form.js') as typeof import('../forms/form.js');
const controls = () => require('../forms/other-controls.js') as typeof import('../forms/other-controls.js');
const links = () => require('./links.js') as typeof import('./links.js');
const tables = () => require('./tables.js') as typeof import('./tables.js');
const dialogs = () => require('./dialog.js') as typeof import('./dialog.js');
const small = () => require('./small.js') as typeof import('./small.js');
const media = () => require('../../signals/media.js') as typeof import('../../signals/media.js');
const images = () => require('../../layout/images.js') as typeof import('../../layout/images.js');
const canvas = () => require('../../signals/canvas.js') as typeof import('../../signals/canvas.js');

const ENCTYPES = 'application/x-www-form-urlencoded|multipart/form-data|text/plain';
const SUBMITTER = {
  formMethod: '|get|post|dialog',
  formEnctype: `|${ENCTYPES}`,
  popoverTargetAction: 'toggle|show|hide',
};
const INPUT_TYPES =
  'text|hidden|search|tel|url|email|password|date|month|week|time|datetime-local|number|range|color|checkbox|radio|file|submit|image|reset|button';

/** By the name between `HTML` and `Element`: its tags, and a function that describes it. */
export const INTERFACES: Record<string, [tags: string, describe?: () => Description]> = {
  Anchor: [
    'a',
    () => ({
      text: 'target download ping rel hreflang type name rev charset referrerPolicy',
      url: 'href',
      tokens: 'relList',
      behaviour: links().link,
    }),
  ],
  Area: [
    'area',
    () => ({
      text: 'target download ping rel alt coords shape referrerPolicy',
      url: 'href',
      tokens: 'relList',
      behaviour: links().link,
    }),
  ],
  Audio: ['audio', () => ({ parent: 'Media' })],
  Base: ['base', () => ({ text: 'target', url: 'href' })],
  Body: ['body', () => ({ text: 'bgColor background', behaviour: small().body() })],
  BR: ['br'],
  Button: [
    'button',
    () => ({
      text: 'name value formTarget command',
      flag: 'disabled formNoValidate',
      url: 'formAction',
      choice: { ...SUBMITTER, type: 'submit|reset|button' },
      behaviour: controls().button,
    }),
  ],
  Canvas: ['canvas', () => ({ number: { width: 300, height: 150 }, behaviour: canvas().canvas })],
  Data: ['data', () => ({ text: 'value' })],
  DataList: ['datalist', () => ({ behaviour: select().datalist })],
  Details: ['details', () => ({ text: 'name', flag: 'open' })],
  Dialog: ['dialog', () => ({ flag: 'open', behaviour: dialogs().dialog })],
  Div: ['div', () => ({ text: 'align' })],
  DList: ['dl'],
  Embed: ['embed', () => ({ text: 'type width height name', url: 'src' })],
  FieldSet: ['fieldset', () => ({ text: 'name', flag: 'disabled', behaviour: controls().fieldset })],
  Font: ['font', () => ({ text: 'color face size' })],
  Form: [
    'form',
    () => ({
      text: 'name target acceptCharset rel',
      tokens: 'relList',
      flag: 'noValidate',
      url: 'action',
      choice: { method: 'get|post|dialog', enctype: ENCTYPES, encoding: ENCTYPES, autocomplete: 'on|off' },
      behaviour: form().form,
    }),
  ],
  Frame: ['frame', () => ({ text: 'name', url: 'src' })],
  FrameSet: ['frameset', () => ({ text: 'cols rows', behaviour: small().body() })],
  Head: ['head'],
  Heading: ['h1 h2 h3 h4 h5 h6', () => ({ text: 'align' })],
  HR: ['hr'],
  Html: ['html'],
  IFrame: [
    'iframe',
    () => ({
      text: 'srcdoc name allow width height referrerPolicy loading scrolling frameBorder marginWidth marginHeight',
      flag: 'allowFullscreen',
      url: 'src',
      tokens: 'sandbox',
    }),
  ],
  Image: [
    'img',
    () => ({
      text: 'alt srcset sizes useMap name align border referrerPolicy',
      nullable: 'crossOrigin',
      flag: 'isMap',
      url: 'src',
      choice: { loading: 'auto|lazy|eager', decoding: 'auto|sync|async', fetchPriority: 'auto|high|low' },
      behaviour: images().image,
    }),
  ],
  Input: [
    'input',
    () => ({
      text: 'accept alt autocomplete defaultValue dirName formTarget max min name pattern placeholder step',
      flag: 'defaultChecked disabled formNoValidate multiple readOnly required',
      url: 'formAction src',
      number: { maxLength: -1, minLength: -1, size: 20, width: 0, height: 0 },
      choice: { ...SUBMITTER, type: INPUT_TYPES },
      behaviour: input().input,
    }),
  ],
  Label: ['label', () => ({ text: 'htmlFor', behaviour: controls().label })],
  Legend: ['legend'],
  LI: ['li', () => ({ text: 'type', number: { value: 0 } })],
  Link: [
    'link',
    () => ({
      text: 'rel as media hreflang type integrity referrerPolicy imageSrcset imageSizes target blocking charset fetchPriority',
      nullable: 'crossOrigin',
      flag: 'disabled',
      url: 'href',
      tokens: 'relList sizes',
      behaviour: small().sheetOwner,
    }),
  ],
  Map: ['map', () => ({ text: 'name' })],
  Marquee: ['marquee'],
  Media: [
    '',
    () => ({
      text: 'preload',
      nullable: 'crossOrigin',
      flag: 'autoplay loop controls defaultMuted',
      url: 'src',
      behaviour: media().media,
    }),
  ],
  Menu: ['menu'],
  Meta: ['meta', () => ({ text: 'name httpEquiv content media' })],
  Meter: ['meter', () => ({ behaviour: controls().meter })],
  Mod: ['ins del', () => ({ text: 'dateTime', url: 'cite' })],
  Object: ['object', () => ({ text: 'type name width height', url: 'data' })],
  OList: ['ol', () => ({ text: 'type', flag: 'reversed', number: { start: 1 } })],
  OptGroup: ['optgroup', () => ({ text: 'label', flag: 'disabled' })],
  Option: ['option', () => ({ flag: 'disabled defaultSelected', behaviour: select().option })],
  Output: ['output', () => ({ text: 'name', tokens: 'htmlFor', behaviour: controls().output })],
  Paragraph: ['p', () => ({ text: 'align' })],
  Param: ['param', () => ({ text: 'name value' })],
  Picture: ['picture'],
  Pre: ['pre listing xmp'],
  Progress: ['progress', () => ({ behaviour: controls().progress })],
  Quote: ['q blockquote', () => ({ url: 'cite' })],
  Script: [
    'script',
    () => ({
      text: 'type charset blocking integrity referrerPolicy fetchPriority',
      nullable: 'crossOrigin',
      flag: 'async defer noModule',
      url: 'src',
      behaviour: small().script,
    }),
  ],
  Select: [
    'select',
    () => ({
      text: 'name autocomplete',
      flag: 'disabled multiple required',
      number: { size: 0 },
      behaviour: select().select,
    }),
  ],
  Slot: ['slot', () => ({ text: 'name', behaviour: small().slot })],
  Source: ['source', () => ({ text: 'type srcset sizes media width height', url: 'src' })],
  Span: ['span'],
  Style: ['style', () => ({ text: 'media type blocking', behaviour: small().style })],
  Table: [
    'table',
    () => ({ text: 'align border width summary bgColor cellPadding cellSpacing', behaviour: tables().table }),
  ],
  TableCaption: ['caption'],
  TableCell: [
    'td th',
    () => ({
      text: 'headers scope abbr align vAlign width height bgColor',
      flag: 'noWrap',
      number: { colSpan: 1, rowSpan: 1 },
      behaviour: tables().cell,
    }),
  ],
  TableCol: ['col colgroup', () => ({ text: 'width', number: { span: 1 } })],
  TableRow: ['tr', () => ({ text: 'align vAlign bgColor', behaviour: tables().row })],
  TableSection: ['thead tbody tfoot', () => ({ behaviour: tables().section })],
  Template: ['template', () => ({ choice: { shadowRootMode: '|open|closed' }, behaviour: small().template })],
  TextArea: [
    'textarea',
    () => ({
      text: 'autocomplete dirName name placeholder wrap',
      flag: 'disabled readOnly required',
      number: { cols: 20, rows: 2, maxLength: -1, minLength: -1 },
      behaviour: input().textarea,
    }),
  ],
  Time: ['time', () => ({ text: 'dateTime' })],
  Title: ['title', () => ({ behaviour: small().title })],
  Track: ['track', () => ({ text: 'kind srclang label', flag: 'default', url: 'src' })],
  UList: ['ul', () => ({ text: 'type' })],
  Unknown: [''],
  Video: ['video', () => ({ parent: 'Media', flag: 'playsInline', url: 'poster', number: { width: 0, height: 0 } })],
};

/** Tags that HTML knows and gives no interface of their own. */
export const PLAIN_TAGS =
  /-|^(abbr|acronym|address|article|aside|b|bdi|bdo|big|center|cite|code|dd|dfn|dt|em|figcaption|figure|footer|header|hgroup|i|kbd|main|mark|nav|nobr|noembed|noframes|noscript|plaintext|rb|rp|rt|rtc|ruby|s|samp|search|section|small|strike|strong|sub|summary|sup|tt|u|var|wbr)$/;
