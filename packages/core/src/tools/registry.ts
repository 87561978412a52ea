import * as fields from './actions/fields.js';
import * as pointer from './actions/pointer.js';
import * as window from './actions/window.js';
import { fileTools } from './files.js';
import { navigationTools } from './navigation.js';
import { readTools } from './reads.js';
import { requestTools } from './requests.js';
import { scriptTools } from './scripts.js';
import { searchTools } from './search/search.js';
import { stateTools } from './state.js';
import type { Tool } from './tool.js';

/** The built-in tools. To add one, put it in the list of the file that it belongs to, or export it from one in actions/. */
export const tools: readonly Tool[] = [
  ...navigationTools,
  ...readTools,
  ...[pointer, fields, window].flatMap((actions) => Object.values<Tool>(actions)),
  ...scriptTools,
  ...stateTools,
  ...requestTools,
  ...fileTools,
  ...searchTools,
];
