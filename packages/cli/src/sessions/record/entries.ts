// The lines of a session's logs.
import type { WorkflowStep } from '@lp/pandascript/internal';

/** A line of actions.jsonl. The action's arguments, such as `selector` and `value`, stand beside these fields. */
export interface ActionEntry extends Pick<WorkflowStep, 'locator' | 'found' | 'literal' | 'chooser'> {
  /** When it began. */
  ts: string;
  pageId: string;
  /** A tool's name, `popup` for a tab that `pageId` opened, or words for what no tool can do. */
  action: string;
  source: 'user' | 'agent';
  success: boolean;
  duration?: number;
  error?: string;
  [argument: string]: unknown;
}

/** A line of network.jsonl. Fields that start with `requestBody` and `responseBody` tell of the bodies. */
export interface NetworkEntry {
  id: number;
  ts: string;
  pageId: string;
  method: string;
  url: string;
  resourceType: string;
  status?: number;
  [field: string]: unknown;
}
