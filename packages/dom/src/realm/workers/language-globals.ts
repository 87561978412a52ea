import { settings } from '../settings.js';

/** In a worker, the globals that its context had before the bundle added any. */
export const LANGUAGE_GLOBALS: string[] = settings.worker ? Object.getOwnPropertyNames(globalThis) : [];
