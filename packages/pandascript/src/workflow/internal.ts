export { credentialVariable, isWorkflowObject, type Workflow } from './define.js';
export { type Execution, executeWorkflow, profileOf } from './execute.js';
export { describeFailure, loadWorkflow } from './load.js';
export { lendPages } from './pages.js';
export { printWorkflow, type WorkflowPlan, type WorkflowStep } from './print.js';
export { refuseNodeWrites, surrounded } from './surroundings.js';
