export { type Clause, isCheck, type Meaning, needsModel } from './clause.js';
export { Unresolved } from './finder.js';
export { PlainLines } from './lines.js';
export { describeElement, locate } from './locate.js';
export { isMarkdownTest, readMarkdownTest } from './markdown-test.js';
export { parseObjective } from './objective.js';
export { ACTIONS, Performer } from './performer.js';
export { admitClauses, namesStoredBy, type Plan, type PlannedClause, placed, planOf, variablesIn } from './plan.js';
export { wordElement, wordEvidence, wordStore } from './wording.js';
