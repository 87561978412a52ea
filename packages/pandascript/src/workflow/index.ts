export {
  type Workflow,
  type WorkflowContext,
  type WorkflowDefinition,
  type WorkflowHandler,
  workflow,
} from './define.js';
export { type LaunchedBrowser, type LaunchOptions, launchBrowser } from './launch.js';
export { extract, ready, waitForText } from './pages.js';
export { pause } from './pause.js';
export { downloadViaClick, type PageRequest, pageRequest } from './requests.js';
