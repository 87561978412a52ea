import type { Dialog, DialogAnswer } from '@lp/web/engine/contract';

export type AnsweredDialog = Dialog & { accepted: boolean; answer?: string };

/** Only these put a question. The answer to any other changes nothing. */
export const isQuestion = ({ type }: Dialog): boolean => type === 'confirm' || type === 'prompt';

/** How a context answers dialogs. They block the page, so each answer is settled before the action that opens one. */
export class Dialogs {
  /** Those that the last action opened. */
  latest: AnsweredDialog[] = [];
  #standing: DialogAnswer | undefined;
  #next: DialogAnswer | undefined;

  /** With `once`, the answer is for the next action that opens a question, and no later one. */
  set(answer: DialogAnswer, { once }: { once: boolean }): void {
    this.#next = once ? answer : undefined;
    if (!once) this.#standing = answer;
  }

  dropNext(): void {
    this.#next = undefined;
  }

  /** Nothing is agreed to for a caller who has yet to see the question. */
  answer({ isUnseen }: { isUnseen: boolean }): DialogAnswer {
    return this.#next ?? this.#standing ?? { accept: !isUnseen };
  }

  heard(dialog: Dialog, accepted: boolean): AnsweredDialog {
    const { text } = this.#next ?? this.#standing ?? {};
    const answered = {
      ...dialog,
      accepted: accepted || !isQuestion(dialog),
      answer: dialog.type === 'prompt' ? text : undefined,
    };
    this.latest.push(answered);
    return answered;
  }
}
