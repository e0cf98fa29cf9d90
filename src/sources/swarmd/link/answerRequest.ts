import * as v from 'valibot';
import { isFields } from '../../../protocol/json.ts';
import type { Ask, GivenAnswer } from '../inputs.ts';
import { formOf } from '../reduce/form.ts';
import { route } from '../rest/client.ts';

const deliveredSchema = v.object({ question: v.object({ deliveredAt: v.string() }) });

/** `unmasked` is the ask's row as the daemon lists it. */
export function answerRequest(
  ask: Ask,
  answer: GivenAnswer,
  unmasked: unknown,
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
        body: verdictBody(ask, answer, unmasked),
      };
    case 'interactive':
      return { path: route(['permissions', ask.id]), body: verdictBody(ask, answer, unmasked) };
  }
}

/** Whether the reply to an answer says that the agent already has it. */
export function isDelivered(reply: unknown): boolean {
  return v.is(deliveredSchema, reply);
}

function verdictBody(ask: Ask, { choice, text, picks }: GivenAnswer, unmasked: unknown): object {
  switch (choice) {
    case 'approve':
      return { allow: true };
    case 'deny':
      return { allow: false, message: text };
    case 'hand-back':
      return { terminal: true };
    case 'reply':
      return { allow: true, answers: formAnswers(ask, picks, unmasked) };
  }
}

/** The person picked from masked text. The agent knows its questions and labels as it wrote them. */
function formAnswers(ask: Ask, picks: string[][], unmasked: unknown): Record<string, string> {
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
