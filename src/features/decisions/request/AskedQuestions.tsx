import type { ReactNode } from 'react';
import type { RequestCard } from '../../../model/decision.ts';
import { Facts } from '../../../ui/Facts.tsx';

/** A form's questions and a question's suggestions, where they can be read but not answered. */
export function AskedQuestions({ request }: { request: RequestCard }): ReactNode {
  const questions = request.form.flatMap(({ question, options }) => [
    { label: 'Question', value: question },
    { label: 'Options', value: listOf(options.map((option) => option.label)) },
  ]);

  return (
    <Facts facts={[...questions, { label: 'Suggested', value: listOf(request.suggestions) }]} />
  );
}

function listOf(labels: string[]): string | null {
  return labels.length > 0 ? labels.join(' · ') : null;
}
