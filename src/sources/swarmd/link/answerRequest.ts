import * as v from 'valibot';
import { isFields } from '../../../protocol/json.ts';
import type { Ask, GivenAnswer } from '../inputs.ts';
import { formOf } from '../reduce/form.ts';
import { route } from '../rest/client.ts';
import type { ListedAsk } from './snapshot.ts';

const deliveredSchema = v.object({ question: v.object({ deliveredAt: v.string() }) });

export type AskName = Pick<Ask, 'via' | 'runId' | 'id'>;

/** A form can be filled in only with `listed`, the ask as the daemon lists it. */
export function answerRequest(
  ask: AskName,
  answer: GivenAnswer,
  listed: ListedAsk | undefined,
): { path: string; body: object } {
  switch (ask.via) {
    case 'question':
      // Without `by`, the daemon credits the answer to the agent that asked.
      return {
        path: route(['questions', ask.id, 'answer']),
        body: { text: answer.text, by: answer.name.trim() || 'swarmdeck' },
      };
    case 'run':
      return {
        path: route(['runs', ask.runId ?? '', 'permissions', ask.id]),
        body: verdictBody(answer, listed),
      };
    case 'interactive':
      return { path: route(['permissions', ask.id]), body: verdictBody(answer, listed) };
  }
}

/** Whether the reply to an answer says that the agent already has it. */
export function isDelivered(reply: unknown): boolean {
  return v.is(deliveredSchema, reply);
}

function verdictBody({ choice, text, picks }: GivenAnswer, listed: ListedAsk | undefined): object {
  switch (choice) {
    case 'approve':
      return { allow: true };
    case 'deny':
      return { allow: false, message: text };
    case 'hand-back':
      return { terminal: true };
    case 'reply':
      return { allow: true, answers: listed && formAnswers(listed, picks) };
  }
}

/** The person picked from masked text. The agent knows its questions and labels as it wrote them. */
function formAnswers({ unmasked, ...ask }: ListedAsk, picks: string[][]): Record<string, string> {
  const shown = formOf(ask.tool, ask.input);
  const written = formOf(ask.tool, isFields(unmasked) ? unmasked.input : null);

  return Object.fromEntries(
    written.map(({ question, options }, index) => {
      const labels = shown[index]?.options.map(({ label }) => label) ?? [];
      const chosen = (picks[index] ?? []).filter((pick) => pick.trim() !== '');

      return [
        question,
        chosen.map((pick) => options[labels.indexOf(pick)]?.label ?? pick).join(', '),
      ];
    }),
  );
}
