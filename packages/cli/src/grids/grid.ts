import { LpError } from '@lp/core/base';

export interface GridRequest {
  /** What the grid's dashboard calls the run. */
  name: string;
  headless: boolean;
  viewport?: { width: number; height: number };
  env: Record<string, string | undefined>;
}

/** Hands a command to the vendor's proxy, and returns its JSON reply. */
export type SendCommand = (prefix: string, command: object) => Promise<unknown>;

/** One browser rented from a vendor. */
export interface GridSession {
  /** A CDP address. It holds the access key. */
  endpoint: string;
  /** What must not show in any output. */
  secrets: string[];
  /** The run's page on the vendor's dashboard. */
  link(send: SendCommand): Promise<string | undefined>;
  report?(send: SendCommand, status: 'passed' | 'failed', reason: string): Promise<unknown>;
  release?(): Promise<void>;
}

export function credential(provider: string, env: GridRequest['env'], name: string): string {
  const value = env[name]?.trim();
  if (value) return value;
  throw new LpError('no_browser', `--provider ${provider} needs ${name}, which is not set.`, {
    hint: `Set ${name} to the value from your ${provider} account.`,
  });
}

/** The text at `path` in a vendor's reply. */
export function textAt(reply: unknown, ...path: string[]): string | undefined {
  const value = path.reduce((at, key) => (at as Record<string, unknown> | null | undefined)?.[key], reply);
  return typeof value === 'string' && value ? value : undefined;
}
