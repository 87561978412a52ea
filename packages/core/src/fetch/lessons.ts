/** How many pages of a template must read the same without their scripts. */
const PROOFS = 3;
/** One page in ten is audited, and one in fifty once a lesson has held for this many pages. */
const SEASONED = 200;
const KEPT_LESSONS = 10_000;
const VERSION = 1;

interface Lesson {
  agreed: number;
  /** Scripts changed the answer on some page. That is never forgotten, so a mixed template does not flip back. */
  refuted: boolean;
  /** The outlines of the answers that agreed. A page that gives another outline is audited. */
  outlines: string[];
  /** The rows that rested on it. */
  rows: string[];
  sinceAudit: number;
}

/** What can be shared between machines. */
export interface SharedLessons {
  version: number;
  lessons: Record<string, Pick<Lesson, 'agreed' | 'refuted' | 'outlines'>>;
}

/** Which templates read the same without their scripts (step 4 of `auto`). */
export class Lessons {
  readonly #lessons = new Map<string, Lesson>();

  #lesson(template: string): Lesson {
    let lesson = this.#lessons.get(template);
    if (lesson) return lesson;
    if (this.#lessons.size >= KEPT_LESSONS) this.#lessons.delete(this.#lessons.keys().next().value as string);
    lesson = { agreed: 0, refuted: false, outlines: [], rows: [], sinceAudit: 0 };
    this.#lessons.set(template, lesson);
    return lesson;
  }

  /** `skip` the scripts, `audit` by reading with and without them, or simply `run` them. */
  plan(template: string): 'skip' | 'audit' | 'run' {
    const lesson = this.#lesson(template);
    if (lesson.refuted) return 'run';
    if (lesson.agreed < PROOFS) return 'audit';
    if (++lesson.sinceAudit < (lesson.rows.length < SEASONED ? 10 : 50)) return 'skip';
    lesson.sinceAudit = 0;
    return 'audit';
  }

  /** Takes on a row that skipped its scripts, unless it is unlike the audited ones or the lesson has fallen since. */
  vouch(template: string, outline: string, url: string): boolean {
    const lesson = this.#lesson(template);
    if (lesson.refuted || !lesson.outlines.includes(outline)) return false;
    lesson.rows.push(url);
    return true;
  }

  agreed(template: string, outline: string): void {
    const lesson = this.#lesson(template);
    lesson.agreed++;
    if (!lesson.outlines.includes(outline)) lesson.outlines.push(outline);
  }

  /** Returns the rows that rested on the lesson. */
  refute(template: string): string[] {
    const lesson = this.#lesson(template);
    lesson.refuted = true;
    return lesson.rows.splice(0);
  }

  export(): SharedLessons {
    const entries = [...this.#lessons].map(([key, { agreed, refuted, outlines }]) => [
      key,
      { agreed, refuted, outlines },
    ]);
    return { version: VERSION, lessons: Object.fromEntries(entries) };
  }

  /** Merges another machine's lessons. Returns this one's rows that rested on a lesson which the other refuted. */
  import({ version, lessons }: SharedLessons): string[] {
    if (version !== VERSION) return [];
    return Object.entries(lessons).flatMap(([template, theirs]) => {
      const lesson = this.#lesson(template);
      lesson.agreed = Math.max(lesson.agreed, theirs.agreed);
      lesson.outlines = [...new Set([...lesson.outlines, ...theirs.outlines])];
      return theirs.refuted ? this.refute(template) : [];
    });
  }
}
