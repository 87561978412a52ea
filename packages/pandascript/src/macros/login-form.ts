// Tells a login form from the other forms of a page.
import {
  closest,
  documentOf,
  formOwnerOf,
  hrefOf,
  inputType,
  isDisabled,
  isPassword,
  isVisible,
  type PageElement,
  type PageRoot,
  parentElement,
  queryAll,
  textOf,
  visibleText,
} from '@lp/core/readers';
import { captionOf, labelOf, markupNames } from '../elements/names.js';

const ONE_TIME_CODE =
  /one[\s-]?time|\b[th]?otp\b|\b(?:2fa|mfa)\b|two[\s-]?factor|(?:verification|authenticat\w+|security|\d-digit) code/i;

export interface LoginForm {
  username?: PageElement;
  password?: PageElement;
  submit?: PageElement;
}

const LOG_IN =
  /\b(?:(?:log|sign)[\s_-]?(?:me )?(?:in|on)|sessions?|anmelden|einloggen|connexion|se connecter|iniciar sesi|acceder|entrar|accedi|inloggen)|ログイン|登录|войти/i;
const GO_ON = /^(?:next|continue|submit|enter|go|proceed|ok|weiter|suivant|continuer|siguiente|continuar|avanti)\b/i;
const OTHER_PURPOSE =
  /\b(?:sign[\s_-]?up|regist|create|join|forgot|reset|recover|change|subscribe|newsletter|delete|search|cancel|show|hide|help)/i;
const OTHER_WAY =
  /\b(?:with|via|using|mit|avec) (?!(?:your |a )?(?:e-?mail|password|username)\b)|\b(?:sso|passkey|guest|link)\b/i;
const USER_WORDS = /user|login|e-?mail|account|acct|identifier|handle|phone|benutzer|utilisateur|usuario/i;
const BUTTONS = 'button, input[type=submit], input[type=image], input[type=button], [role=button]';

const usable = (element: PageElement): boolean => isVisible(element) && !isDisabled(element);

const hintsOf = (field: PageElement): string =>
  [labelOf(field), captionOf(field), ...['name', 'id', 'autocomplete', 'type'].map((name) => field.attribs[name])].join(
    ' ',
  );

/** Text inputs that a person is meant to fill, which leaves out a search box and a trap for bots. */
const isTextInput = (field: PageElement): boolean =>
  ['text', 'email', 'tel'].includes(inputType(field) ?? '') &&
  !isPassword(field) &&
  field.attribs.readonly === undefined &&
  field.attribs.tabindex !== '-1' &&
  !closest(field, ({ attribs }) => attribs['aria-hidden'] === 'true') &&
  !/search|captcha|one-time/i.test(hintsOf(field));

/** The controls that go with a field: those of its form, or else of the nearest container that has a button. */
function controlsAround(field: PageElement, all: PageElement[]): PageElement[] {
  const form = formOwnerOf(field);
  if (form) return all.filter((control) => (formOwnerOf(control) ?? closest(control, (at) => at === form)) === form);
  for (let box = parentElement(field); box; box = parentElement(box)) {
    const inside = new Set(queryAll(box, `input, ${BUTTONS}`));
    if (submitAmong([...inside])) return all.filter((control) => inside.has(control));
  }
  return all.filter((control) => !formOwnerOf(control) && documentOf(control) === documentOf(field));
}

const isButton = (control: PageElement): boolean =>
  control.name !== 'input' || /^(?:submit|image|button)$/.test(inputType(control) ?? '');

/** A button may be disabled until the fields are filled, so that does not count against it. */
function submitAmong(controls: PageElement[]): PageElement | undefined {
  const buttons = controls.filter(isButton).filter(isVisible);
  const fitting = buttons.filter(
    (button) =>
      !OTHER_WAY.test(labelOf(button)) && (!OTHER_PURPOSE.test(labelOf(button)) || LOG_IN.test(labelOf(button))),
  );
  const sending = fitting.filter(
    (button) => formOwnerOf(button) && !/^(?:button|reset)$/i.test(button.attribs.type ?? ''),
  );
  return (
    fitting.find((button) => LOG_IN.test(labelOf(button))) ??
    fitting.find((button) => GO_ON.test(labelOf(button))) ??
    (sending.length === 1 ? sending[0] : undefined)
  );
}

/** How much a field's form looks like one for logging in. Below zero it is for something else. */
function rate(field: PageElement, controls: PageElement[], submit: PageElement | undefined): number {
  const { action = '', id = '', name = '', class: classes = '' } = formOwnerOf(field)?.attribs ?? {};
  const form = `${action} ${id} ${name} ${classes}`.replace(/_/g, ' ');
  const labels = controls.filter(isButton).map(labelOf);
  const passwords = controls.filter((control) => isPassword(control) && isVisible(control));
  if (
    passwords.length > 1 ||
    (!submit && labels.some((label) => /sign[\s-]?up|regist|create|join|subscribe|change|delete/i.test(label)))
  )
    return -1;
  const says = (test: RegExp, text: string | undefined, weight: number) => (test.test(text ?? '') ? weight : 0);
  return (
    says(LOG_IN, submit && labelOf(submit), 4) +
    says(LOG_IN, form, 2) +
    says(/current-password|username/, field.attribs.autocomplete, 2) -
    says(/new-password/, field.attribs.autocomplete, 2) -
    says(OTHER_PURPOSE, form.replace(/\S*[?#]\S*/g, ''), 3)
  );
}

export function findForm(root: PageRoot): LoginForm | undefined {
  const all = queryAll(root, `input, ${BUTTONS}`);
  const rated = (fields: PageElement[], bonus = 0) =>
    fields
      .map((field) => {
        const controls = controlsAround(field, all);
        const submit = submitAmong(controls);
        return { field, controls, submit, score: rate(field, controls, submit) + bonus };
      })
      .sort((a, b) => b.score - a.score)[0];

  const whole = rated(all.filter((field) => isPassword(field) && usable(field)));
  if (whole && whole.score >= 0) {
    const before = whole.controls
      .slice(0, whole.controls.indexOf(whole.field))
      .filter((field) => isTextInput(field) && usable(field));
    const username = before.findLast((field) => USER_WORDS.test(hintsOf(field))) ?? before.at(-1);
    return { username, password: whole.field, submit: whole.submit };
  }
  // With no password field, something must say that this is a login, and not a newsletter.
  const titled = queryAll(root, 'title, h1, h2').some((heading) =>
    LOG_IN.test(heading.name === 'title' ? textOf(heading) : visibleText(heading)),
  );
  const first = rated(
    all.filter((field) => isTextInput(field) && usable(field) && USER_WORDS.test(hintsOf(field))),
    titled ? 1 : 0,
  );
  return first && first.score > 0 ? { username: first.field, submit: first.submit } : undefined;
}

/** The link or button that opens the login form. Several links count as one if they lead to one place. */
export function findEntrance(root: PageRoot): PageElement | undefined {
  const found = queryAll(root, `a[href], ${BUTTONS}`).filter(
    (control) => usable(control) && /^(?:log|sign)[\s-]?(?:in|on)$/i.test(labelOf(control)),
  );
  return new Set(found.map((control) => hrefOf(control) ?? control)).size === 1 ? found[0] : undefined;
}

/** The field for a one-time code, and the button that sends it. */
export function findCodeForm(root: PageRoot): { code: PageElement; submit?: PageElement } | undefined {
  const all = queryAll(root, `input, ${BUTTONS}`);
  const code = all.find(
    (field) =>
      !isButton(field) &&
      !/^(?:checkbox|radio)$/.test(inputType(field) ?? '') &&
      isVisible(field) &&
      ONE_TIME_CODE.test([hintsOf(field), ...markupNames(field)].join(' ')),
  );
  return code && { code, submit: submitAmong(controlsAround(code, all)) };
}
