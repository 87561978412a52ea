export { MASK, Secrets, type SecretsOptions, type Variables } from './secrets.js';
