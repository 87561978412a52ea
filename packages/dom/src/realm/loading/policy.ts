// The document's Content Security Policy, from its header and its `meta` elements.
import type { ScriptFacts } from '../../services.js';
import { call, plainJson } from '../bridge.js';
import { pageDocument } from '../dom/nodes/document.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr, closestTag } from '../dom/nodes/walk.js';
import { OWNER } from '../dom/slots.js';
import { settings } from '../settings.js';

let policies = settings.securityPolicy ?? '';

export const allowsScript = (script: ScriptFacts): boolean =>
  policies === '' || call('allowsScript', policies, plainJson(script));

onElement('meta', {
  onlyWith: 'http-equiv',
  connected(meta) {
    const isPolicy = attr(meta, 'http-equiv')?.toLowerCase() === 'content-security-policy';
    if (isPolicy && meta[OWNER] === pageDocument && closestTag(meta, 'head')) policies += `,${attr(meta, 'content')}`;
  },
});
