import { elementById } from '../nodes/ids.js';

/** All that happy-dom's `svg` element needs of it, once its searches are left to Element's. */
export default { getElementById: elementById };
