// What an objective asks of a model. This package knows none, and runs the grammar and its cache without one.
import type { Performer } from '../steps/performer.js';
import type { CachedLine } from './cache.js';

export interface ModelStep {
  prompt: string;
  isJudgement: boolean;
  /** The names that it has to store. */
  stores: string[];
}

export interface ModelOutcome {
  passed: boolean;
  summary: string;
  /** What it did and stored. */
  lines: CachedLine[];
  /** Texts that the page shows now. */
  evidence: string[];
  /** Whether a replay could fail: some evidence is new since the first step, or a value is read from the page. */
  isProved: boolean;
  /** Why the lines cannot stand in for the model. */
  unrepeatable?: string;
}

/** Has a model carry out or judge the clause with this text. */
export type AskModel = (text: string, step: ModelStep, performer: Performer) => Promise<ModelOutcome>;
