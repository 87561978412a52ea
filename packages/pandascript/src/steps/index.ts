export { needsModel } from './clause.js';
export { PlainLines } from './lines.js';
export { isMarkdownTest, readMarkdownTest } from './markdown-test.js';
export { parseObjective, wordingsFor } from './objective.js';
export type { Performer } from './performer.js';
export { admitClauses, type PlannedClause, placed, planOf } from './plan.js';
export { wordElement, wordEvidence, wordStore } from './wording.js';
