import * as v from 'valibot';
import type { FormQuestion } from '../../../model/decision.ts';
import { flag, textOrNull } from '../../../sessions/fields.ts';

const optionSchema = v.union([
  v.pipe(
    v.string(),
    v.transform((label) => ({ label, description: null })),
  ),
  v.object({ label: v.string(), description: textOrNull }),
]);

const questionsSchema = v.array(
  v.object({
    question: v.string(),
    header: textOrNull,
    multiSelect: flag,
    options: v.optional(v.array(optionSchema), []),
  }),
);

const formSchema = v.object({
  questions: v.union([questionsSchema, v.pipe(v.string(), v.parseJson(), questionsSchema)]),
});

/** The questions of a multiple-choice form. Empty for any other tool, or a form we cannot read. */
export function formOf(tool: string | null, input: unknown): FormQuestion[] {
  const parsed = tool === 'AskUserQuestion' ? v.safeParse(formSchema, input) : null;
  if (!parsed?.success) return [];

  return parsed.output.questions.map(({ multiSelect, ...question }) => ({
    ...question,
    multiple: multiSelect,
  }));
}
