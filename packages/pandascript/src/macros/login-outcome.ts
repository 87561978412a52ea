// Reads from the page that answered a login whether it let the user in.
import { hasWords, isVisible, type PageRoot, queryAll, seenText, textOf, visibleText } from '@lp/core/readers';
import { labelOf } from '../elements/names.js';
import { squash } from '../text.js';
import { findCodeForm, findEntrance, findForm } from './login-form.js';

const LOG_OUT =
  /\b(?:(?:log|sign)[\s_-]?(?:out|off)|abmelden|ausloggen|d[ée]connexion|se déconnecter|cerrar sesi|uitloggen)|ログアウト|退出|выйти/i;
const REFUSAL =
  /\b(?:invalid|incorrect|wrong|denied|unauthori[sz]ed|forbidden|unsuccessful|suspended|locked|too many|try again|sorry|did(?: not|n['’]t) (?:work|match)|not recogni[sz]ed|(?:log|sign)[\s-]?in (?:failed|error)|authentication failed|failed to (?:log|sign)|bad (?:login|credentials|password)|unknown user|no such (?:user|account)|account (?:is|has been) (?:disabled|blocked)|(?:could not|couldn['’]t|cannot|unable to) (?:log|sign|find|verify)|falsch\w*|ungültig\w*|fehlgeschlagen|incorrect[aeo]s?|invalide|inválid[ao]|échec|errat[ao]|onjuist)\b/i;
const GREETING =
  /\b(?:welcome|hello|hi,|dashboard|(?:my|your) (?:account|profile)|(?:logged|signed) in|willkommen|bienven\w+)/i;
const MESSAGES = '[role=alert], [class*=error], [id*=error], [class*=danger], .alert';
/** A page with no more text than this is one message. */
const SHORT_PAGE = 300;

/** What has changed since before the form was sent, beside the page itself. */
export interface LoginFacts {
  username: string;
  /** The site set a cookie or stored a value, or sent the browser on to another path. */
  hasChangedState: boolean;
  /** The page's own script sent the form, and the server took it. */
  wasTaken: boolean;
  /** What was sent was the one-time code. */
  wasCode?: boolean;
}

export type LoginOutcome =
  { isIn: true } | { isIn: false; why: string; says?: string; isFinal?: boolean; wantsCode?: boolean };

const textsOf = (root: PageRoot, selector: string): string[] =>
  queryAll(root, selector).flatMap((each) => squash(visibleText(each)) || []);

/** The way out is often in a closed menu, so with `isHidden` one that cannot be seen counts too. */
const hasWayOut = (root: PageRoot, { isHidden = false } = {}): boolean =>
  queryAll(root, 'a, button, input[type=submit], [role=menuitem], [role=button]').some(
    (each) =>
      (isHidden || isVisible(each)) && LOG_OUT.test(`${labelOf(each) || textOf(each)} ${each.attribs.href ?? ''}`),
  );

export function loginOutcome(
  root: PageRoot,
  { username, hasChangedState, wasTaken, wasCode }: LoginFacts,
): LoginOutcome {
  const messages = textsOf(root, MESSAGES);
  if (findForm(root)?.password)
    return { isIn: false, why: 'The login form is still there after it was sent', says: messages[0] };
  if (findCodeForm(root))
    return wasCode
      ? { isIn: false, why: 'The site still asks for a one-time code after one was sent', says: messages[0] }
      : { isIn: false, why: 'The site asks for a one-time code', isFinal: true, wantsCode: true };
  if (hasWayOut(root)) return { isIn: true };

  const text = squash(seenText(root));
  const says = [...messages, ...textsOf(root, 'h1'), ...(text.length <= SHORT_PAGE ? [text] : [])].find((each) =>
    REFUSAL.test(each),
  );
  if (says) return { isIn: false, why: 'The site refused the login', says, isFinal: true };
  if (findEntrance(root)) return { isIn: false, why: 'The page still offers to log in after the form was sent' };
  if (hasChangedState || hasWayOut(root, { isHidden: true }) || hasWords(text, username) || GREETING.test(text))
    return { isIn: true };
  if (wasTaken && messages.length === 0) return { isIn: true };
  return { isIn: false, why: 'The login form was sent, but nothing shows that it worked', says: messages[0] };
}
