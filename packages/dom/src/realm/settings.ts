import type { DocumentSettings } from '../services.js';
import { call, parseJson } from './bridge.js';

export const settings: DocumentSettings = parseJson(call('settings'));
