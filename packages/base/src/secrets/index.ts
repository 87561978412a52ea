export { isCredentialCookie, redactorFor } from './redact.js';
export { MASK, Secrets, type SecretsOptions, type Variables } from './secrets.js';
export { isLoopback, originsIn } from './sites.js';
