import { LpError } from '@lp/core';
import { clip } from '../text.js';

/** Where in a script something is. `text` is the first line of the entry, trimmed. */
export interface Place {
  file?: string;
  line: number;
  text: string;
}

const SHOWN_LENGTH = 200;

/** A value counts as a secret once its field is seen to be for a password. For a line that fails sooner, its selector tells. */
const withoutPassword = (text: string): string =>
  text.replace(
    /^((?:TYPE(?:_KEYS)?\s|.{0,80}?\.(?:fill|type)\().{0,200}?(?:passw|(?<![a-z])(?:pass|pwd?|pin|otp|secret|token)(?![a-z])).{0,200}?['"’”](?:,\s*(?:value:\s*)?|\s+))(?!['"]?(?:\$\{?LP_|\{\{))\S.*/i,
    "$1'*****'",
  );

/** An error at one line of a script. Its message names the file and the line, and shows that line. */
export class ScriptError extends LpError {
  readonly file: string | undefined;
  readonly line: number;
  /** The same error without its place. */
  readonly reason: LpError;

  constructor(reason: LpError, { file, line, text }: Place) {
    const [first, ...others] = reason.message.split('\n');
    const message = [
      `${file ? `${file}:${line}: ` : ''}${first}`,
      `  line ${line}: ${clip(withoutPassword(text), SHOWN_LENGTH)}`,
      ...others,
    ].join('\n');
    super(reason.code, message, { hint: reason.hint, url: reason.url, cause: reason.cause });
    this.file = file;
    this.line = line;
    this.reason = reason;
  }
}
