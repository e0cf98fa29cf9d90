import type { Answer, Database } from '../database.ts';
import { mainArgument } from '../sessionScript.ts';
import type { AskedCall, Fields, Review } from '../wire.ts';

export interface Ask {
  /** The request's or the question's id, as the console shows it in `data-decision`. */
  id: string;
  sessionId: string;
  /** What the agent was told in the end. */
  answer: Promise<Answer>;
}

/** The call that an agent asks to make: a shell `command`, or any `tool` and `input`. */
export interface CallFields {
  command?: string;
  tool?: string;
  input?: Fields;
  rule?: string;
  reason?: string;
  review?: Review;
}

export function askedCall(fields: CallFields): AskedCall & { rule: string } {
  const { command = 'git push --force-with-lease', tool = 'Bash', input = { command } } = fields;
  const { rule = 'destructive_git', reason = 'This can discard work that is not yours.' } = fields;

  return { tool, input, display: mainArgument(input), rule, reason, review: fields.review };
}

/** Makes an agent wait until its ask ends. `onAnswer` runs at once, so its events keep their order. */
export function awaitAnswer(
  db: Database,
  askId: string,
  onAnswer: (answer: Answer) => void = () => {},
): Promise<Answer> {
  return new Promise((resolve) => {
    db.waiting.set(askId, (answer) => {
      db.waiting.delete(askId);
      onAnswer(answer);
      resolve(answer);
    });
  });
}

export function settle(db: Database, answer: Answer): void {
  db.waiting.get(answer.askId)?.(answer);
}

export function requireNewest(db: Database, feature: string): void {
  if (!db.isNewest) throw new Error(`Daemon 0.5 has no ${feature}. Pass version: 'newest'.`);
}
