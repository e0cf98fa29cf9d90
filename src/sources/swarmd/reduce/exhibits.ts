import * as v from 'valibot';
import type { Exhibit, FormQuestion } from '../../../model/decision.ts';
import { isFields } from '../../../protocol/json.ts';
import { flag, textOrNull } from '../rest/fields.ts';
import { clipSchema } from '../rest/sessions.ts';

const replacement = v.object({ old_string: v.string(), new_string: v.string() });

const commandSchema = v.looseObject({ command: v.string() });
const editSchema = v.looseObject({ file_path: v.string(), ...replacement.entries });
const multiEditSchema = v.looseObject({
  file_path: v.string(),
  edits: v.pipe(v.array(v.strictObject(replacement.entries)), v.nonEmpty()),
});
const writeSchema = v.looseObject({ file_path: v.string(), content: v.string() });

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

/** A tool call in full. Every argument is shown, since any of them may change what it does. */
export function exhibitsOf(tool: string | null, input: unknown, display: string): Exhibit[] {
  if (v.is(clipSchema, input)) {
    return [{ kind: 'text', label: 'Input', text: input.preview, clipped: true }];
  }

  if (v.is(commandSchema, input)) {
    const { command, ...rest } = input;
    return [{ kind: 'command', label: 'Command', text: command, clipped: false }, ...others(rest)];
  }

  if (v.is(editSchema, input)) {
    const { file_path: path, old_string: before, new_string: after, ...rest } = input;
    return [{ kind: 'diff', path, before, after }, ...others(rest)];
  }

  if (v.is(multiEditSchema, input)) {
    const { file_path: path, edits, ...rest } = input;
    const diffs = edits.map(
      (edit): Exhibit => ({ kind: 'diff', path, before: edit.old_string, after: edit.new_string }),
    );

    return [...diffs, ...others(rest)];
  }

  if (tool === 'Write' && v.is(writeSchema, input)) {
    const { file_path: path, content, ...rest } = input;
    return [{ kind: 'diff', path, before: '', after: content }, ...others(rest)];
  }

  // With no input, the one-line display is all there is, and it may leave anything out.
  return isFields(input)
    ? [{ kind: 'json', label: 'Input', text: JSON.stringify(input, null, 2), clipped: false }]
    : [{ kind: 'command', label: 'Call', text: display, clipped: true }];
}

function others(rest: Record<string, unknown>): Exhibit[] {
  if (Object.keys(rest).length === 0) return [];

  const text = JSON.stringify(rest, null, 2);
  return [{ kind: 'json', label: 'Other arguments', text, clipped: false }];
}
