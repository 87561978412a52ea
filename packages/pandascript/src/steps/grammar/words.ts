// The words of the grammar. To teach lp another way to say something that it knows, add it here.
// Each is a pattern, as match.ts describes them.
import type { Comparison, ElementKind, Polarity, State } from '../clause.js';

type Table<T> = readonly (readonly [pattern: string, meaning: T])[];

export const SYNONYMS = {
  the: 'the|a|an',
  open: 'open|visit|load|go to|navigate to|browse to|head to|goto',
  click: 'click|tap|left-click',
  type: 'type|type in|enter|input|write|put|key in|fill|fill in|paste',
  choose: 'select|choose|pick',
  slowly: 'slowly|key by key|one key at a time|one character at a time|character by character|letter by letter',
  logIn: 'log-?in|log in|sign-?in|sign in',
  store: 'store|save|remember|extract|note|record|capture|keep',
  verify: 'verify:?|assert:?|check:?|confirm:?|ensure:?|expect:?|validate:?|make sure:?|be sure|see|observe',
  person: 'I|we|you|the user|user',
  page: 'the page|this page|the screen|page',
  onPage: 'on the page|on the screen|on screen|anywhere|anywhere on the page',
  named: 'named|called|labell?ed|titled|that says|saying|with text|with the text|with the label',
  /** Words for a piece of text, before or after its quotation. */
  message:
    'text|words?|label|title|error|warning|confirmation|toast|notification|banner|notice|[error|success|warning|confirmation|validation|welcome|status] message',
  /** The browser's own dialog, or one in the page. */
  dialog:
    '[browser|native|javascript] (dialog|alert|confirm|confirmation|prompt|pop-?up|modal) [dialog|box|pop-?up|prompt|modal|window]',
  shown: 'visible|shown|displayed|present|listed|showing|there',
} as const;

/** The kinds of element. A noun with no kind adds nothing to a name. */
export const NOUNS: Table<ElementKind | 'any'> = [
  ['radio [buttons?|options?]|radios', 'radio'],
  ['buttons?', 'button'],
  ['links?|hyperlinks?', 'link'],
  ['headings?|headlines?', 'heading'],
  ['checkbox|checkboxes|check box|tickbox|tick box|toggles?|switch|toggle switch', 'checkbox'],
  [
    '(drop-?downs?|drop down) [menu|list]|select [box|menu]|combobox|combo box|listbox|list box|selector|picker',
    'select',
  ],
  ['[text|input] fields?|inputs? [box]|textbox|text box|textarea|text area|box|bar', 'field'],
  ['tabs?', 'tab'],
  ['[confirmation|confirm] (dialog|modal|pop-?up) [box|dialog|window]', 'dialog'],
  ['menuitems?|menu items?|menu options?|menu entry', 'menuitem'],
  ['options?', 'option'],
  ['[table] rows?', 'row'],
  ['[list] items?|[product] cards?|entry|entries|tiles?', 'item'],
  ['table|grid', 'table'],
  ['list', 'list'],
  ['menu', 'menu'],
  ['section|panel|column|area|region|lane|group|fieldset|zone', 'section'],
  ['form', 'form'],
  [
    '[loading|progress] (spinner|loader)|(loading|progress|busy) (indicator|icon|message|overlay|animation|screen|bar)',
    'spinner',
  ],
  ['alert [message]', 'alert'],
  ['toast [message]|notification|snackbar|(success|confirmation|status|flash) (message|banner|toast)', 'notice'],
  ['[validation] error [message]|validation message', 'error'],
  ['images?|pictures?|photos?', 'image'],
  ['element|icon', 'any'],
];

/** The parts of a page that need no name, as selectors. */
export const LANDMARKS: Table<string> = [
  ['[page|site] header', 'header:not(main *, article *, section *), [role=banner]'],
  ['[page|site] footer', 'footer:not(main *, article *, section *), [role=contentinfo]'],
  ['[top|main] (navigation|nav) [bar|menu]|navbar', 'nav, [role=navigation]'],
  ['sidebar|side bar', 'aside, [role=complementary], .sidebar, #sidebar'],
  ['main (content|area)', 'main, [role=main]'],
];

const YES: Polarity = { negated: false };
const NO: Polarity = { negated: true };
const NO_LONGER: Polarity = { negated: true, absence: 'gone' };

export const BE: Table<Polarity> = [
  [
    '(is|are|am|was|gets?|becomes?|remains?|stays?|has been|have been) [now|still|also]|to (be|become)|(should|must) [now|still|also] (be|become|remain|stay)',
    YES,
  ],
  ["(is|are|am) [still] not|isn't|aren't|(not to|to not) be|(should not|shouldn't|must not) be", NO],
  ['(is|are) no longer|(should|must|to) no longer be', NO_LONGER],
  ['(is|are) never|(should|must) never be', { negated: true, absence: 'never' }],
];

/** What may stand before any other verb. */
export const DOES: Table<Polarity> = [
  ['(to|should|must|can) [now|still|also]|now|still', YES],
  ["(does|do|should|must|can|did) not|doesn't|don't|shouldn't|cannot|can't|not to|to not", NO],
  ['[should|must|can|to] no longer', NO_LONGER],
  ['[should|must] never', { negated: true, absence: 'never' }],
];

export const STATES: Table<{ state: State; negated: boolean }> = [
  ['checked|ticked|selected|chosen|active|[turned|switched|toggled] on', { state: 'checked', negated: false }],
  ['unchecked|unticked|unselected|deselected|[turned|switched|toggled] off', { state: 'checked', negated: true }],
  ['disabled|(greyed|grayed) out', { state: 'disabled', negated: false }],
  ['enabled|clickable', { state: 'disabled', negated: true }],
  ['focused|in focus', { state: 'focused', negated: false }],
  ['required|mandatory', { state: 'required', negated: false }],
  ['read-?only|read only', { state: 'read-only', negated: false }],
  ['expanded', { state: 'expanded', negated: false }],
  ['collapsed', { state: 'expanded', negated: true }],
];

/** Comparisons that follow "is". */
export const RELATIONS: Table<Comparison> = [
  ['(greater|more|higher|larger|bigger) than or equal to|at least|no less than|>=', 'at least'],
  ['(less|fewer|lower|smaller) than or equal to|at most|no more than|<=', 'at most'],
  ['(greater|more|higher|larger|bigger) than|above|over|>', 'greater than'],
  ['(less|fewer|lower|smaller) than|below|under|<', 'less than'],
  ['exactly|equal to|the same as|set to|(pre-?filled|filled [in]|pre-?populated|populated) with', 'is'],
];

/** Comparisons that are verbs. `says` is `is`, but of a container whole words will do. */
export const COMPARING_VERBS: Table<Comparison | 'says'> = [
  ['contains?|includes?', 'contains'],
  ['shows?|displays?|mentions?|lists?', 'shows'],
  ['(starts?|begins?) with', 'starts'],
  ['ends? with', 'ends'],
  ['equals?|(has|have) [the|a] value [of]|defaults? to|(changes?|updates?|changed|updated) to', 'is'],
  ['reads?|says?|(has|have) [the] text', 'says'],
];

export const KEYS: Table<string> = [
  ['enter|return', 'Enter'],
  ['tab', 'Tab'],
  ['escape|esc', 'Escape'],
  ['backspace', 'Backspace'],
  ['delete', 'Delete'],
  ['space|spacebar|space bar', 'Space'],
  ['arrowup|arrow up|up arrow', 'ArrowUp'],
  ['arrowdown|arrow down|down arrow', 'ArrowDown'],
  ['arrowleft|arrow left|left arrow', 'ArrowLeft'],
  ['arrowright|arrow right|right arrow', 'ArrowRight'],
  ['pageup|page up', 'PageUp'],
  ['pagedown|page down', 'PageDown'],
];

export const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
export const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
