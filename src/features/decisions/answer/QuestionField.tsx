import { type ReactNode, useId, useState } from 'react';
import type { FormQuestion } from '../../../model/decision.ts';
import { Check, TextField } from '../../../ui/fields.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';

interface QuestionFieldProps {
  question: FormQuestion;
  onPick: (picked: string[]) => void;
}

/** One question of a form: its options, and room for an answer that is not among them. */
export function QuestionField({ question, onPick }: QuestionFieldProps): ReactNode {
  const { header, multiple, options } = question;
  const group = useId();
  const [chosen, setChosen] = useState<string[]>([]);
  const [other, setOther] = useState('');

  function settle(labels: string[], text: string): void {
    setChosen(labels);
    setOther(text);
    onPick(text.trim() === '' ? labels : [...labels, text.trim()]);
  }

  function toggle(label: string): void {
    if (!multiple) settle([label], '');
    else if (chosen.includes(label)) settle(chosen.toSpliced(chosen.indexOf(label), 1), other);
    else settle([...chosen, label], other);
  }

  const unanswered = chosen.length === 0 && other.trim() === '';

  return (
    <fieldset name={unanswered ? 'picks' : undefined} tabIndex={-1} className="min-w-0">
      <legend className="wrap-anywhere">
        {header && (
          <span className="text-muted">
            <Revealed text={header} />
            {' · '}
          </span>
        )}
        <Revealed text={question.question} />
      </legend>

      {options.map(({ label, description }) => (
        <Check
          key={label}
          type={multiple ? 'checkbox' : 'radio'}
          name={group}
          checked={chosen.includes(label)}
          onChange={() => toggle(label)}
          label={
            <>
              <Revealed text={label} />{' '}
              <span className="text-muted">{description && <Revealed text={description} />}</span>
            </>
          }
        />
      ))}

      <TextField
        label="Another answer"
        hideLabel
        placeholder="Another answer"
        value={other}
        onChange={(event) => settle(multiple ? chosen : [], event.target.value)}
      />
    </fieldset>
  );
}
