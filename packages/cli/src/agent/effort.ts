// Each model takes its own few levels of effort, and its vendor answers 400 to any other.
export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh'] as const;
export type Effort = (typeof EFFORTS)[number];

const USUAL: readonly Effort[] = ['low', 'medium', 'high'];

/** The first row that matches a model's id holds. A model that none matches is sent what the user asked for. */
const LEVELS: [model: RegExp, levels: readonly Effort[]][] = [
  [/^claude-(?:opus-4-[56]|sonnet-4-6)/, USUAL],
  [/^claude-(?:3|haiku-4|sonnet-4|opus-4(?!-[78]\b))/, []],
  [/^claude-/, [...USUAL, 'xhigh']],
  [/^gpt-(?:[34]|5-chat)/, []],
  [/^(?:o\d|gpt-oss)/, USUAL],
  [/^gpt-5(?!\.)/, ['minimal', ...USUAL]],
  [/^gpt-5\.1\b/, ['none', ...USUAL]],
  [/^gpt-(?:5\.|6-sol|6-luna|6\.1-terra)/, ['none', ...USUAL, 'xhigh']],
  [/^gpt-/, [...USUAL, 'xhigh']],
  [/^gem(?:ini-[12]|ma)/, []],
  [/^gemini-.*pro/, ['low', 'high']],
  [/^gemini-/, USUAL],
];

/** The nearest level that the model has, and of two as near, the higher. Undefined for a model that has none. */
export function effortFor(model: string, asked: Effort | undefined): Effort | undefined {
  if (!asked) return undefined;
  const levels = LEVELS.find(([pattern]) => pattern.test(model))?.[1] ?? EFFORTS;
  const distance = (level: Effort) => Math.abs(EFFORTS.indexOf(level) - EFFORTS.indexOf(asked));
  return levels.toReversed().sort((a, b) => distance(a) - distance(b))[0];
}
