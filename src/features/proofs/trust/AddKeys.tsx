import { type ReactNode, useMemo, useState } from 'react';
import { KEY_ROLES, type KeyCandidate } from '../../../chio/keys.ts';
import { messageOf } from '../../../model/action.ts';
import { Button } from '../../../ui/Button.tsx';
import { Select, TextArea, TextField } from '../../../ui/fields.tsx';
import { plural } from '../../../ui/format.ts';
import { Problem } from '../../../ui/states.tsx';
import { FilePicker } from '../open/FilePicker.tsx';
import { ROLE_NAMES, TestKeyWarning, WholeKey } from './KeyMarks.tsx';
import { candidatesIn, textOfKeyFile } from './keyImport.ts';
import { trustKeys, useKeyring } from './keyring.ts';

/** Pasted or imported text only ever offers keys. Nothing is trusted until the button is pressed. */
export function AddKeys({ children }: { children: ReactNode }): ReactNode {
  const [text, setText] = useState('');
  const [unreadable, setUnreadable] = useState<string | null>(null);
  const { candidates, problems } = useMemo(() => candidatesIn(text), [text]);

  function show(newText: string, problem: string | null): void {
    setText(newText);
    setUnreadable(problem);
  }

  function importFile([file]: File[]): void {
    if (!file) return;

    textOfKeyFile(file).then(
      (content) => show(content, null),
      (error: unknown) => show('', `${file.name} could not be read: ${messageOf(error)}`),
    );
  }

  return (
    <div className="flex flex-col gap-3">
      <TextArea
        mono
        rows={2}
        label="Add public keys"
        hint="Paste hex, did:chio: identifiers, Chio’s environment lines or a trust.toml."
        value={text}
        onChange={({ target }) => show(target.value, null)}
      />

      {unreadable && <Problem>{unreadable}</Problem>}
      {problems.slice(0, 5).map((problem) => (
        <Problem key={problem}>{problem}</Problem>
      ))}
      {candidates.length > 0 && (
        <Choices key={text} found={candidates} onDone={() => setText('')} />
      )}

      <div className="flex flex-wrap gap-2">
        <FilePicker small onPick={importFile}>
          Import keys
        </FilePicker>
        {children}
      </div>
    </div>
  );
}

/** A key that is already trusted is offered under the name that the reviewer gave it. */
function withStoredName(candidate: KeyCandidate): KeyCandidate {
  const stored = useKeyring
    .getState()
    .keys.find(({ key, role }) => key === candidate.key && role === (candidate.role ?? role));

  return { ...candidate, label: stored?.name || candidate.label };
}

function Choices({ found, onDone }: { found: KeyCandidate[]; onDone: () => void }): ReactNode {
  const [choices, setChoices] = useState(() => found.map(withStoredName));
  const chosen = choices.flatMap(({ key, role, label }) =>
    role ? { role, key, name: label.trim() } : [],
  );

  function trust(): void {
    trustKeys(chosen);
    onDone();
  }

  return (
    <>
      {choices.map((choice, index) => (
        <Choice
          // biome-ignore lint/suspicious/noArrayIndexKey: the list is fixed, and a key may come twice
          key={index}
          choice={choice}
          onChange={(changed) => setChoices(choices.with(index, changed))}
        />
      ))}
      <Button
        tone="good"
        className="self-start"
        offBecause={chosen.length === 0 && 'Give a key a role first.'}
        onClick={trust}
      >
        Trust {plural(chosen.length, 'key')}
      </Button>
    </>
  );
}

interface ChoiceProps {
  choice: KeyCandidate;
  onChange: (choice: KeyCandidate) => void;
}

function Choice({ choice, onChange }: ChoiceProps): ReactNode {
  return (
    <fieldset aria-label={`Key ${choice.key.slice(0, 8)}`} className="min-w-0 bg-panel px-3 py-2">
      <WholeKey publicKey={choice.key} />
      <TestKeyWarning publicKey={choice.key} />

      <div className="mt-1 flex flex-wrap gap-x-3 gap-y-1">
        <Select
          label="Role"
          value={choice.role ?? ''}
          onChange={({ target }) =>
            onChange({ ...choice, role: KEY_ROLES.find((role) => role === target.value) ?? null })
          }
        >
          <option value="">Do not trust</option>
          {KEY_ROLES.map((role) => (
            <option key={role} value={role}>
              {ROLE_NAMES[role]}
            </option>
          ))}
        </Select>
        <TextField
          label="Name"
          className="flex-1 basis-40"
          value={choice.label}
          onChange={({ target }) => onChange({ ...choice, label: target.value })}
        />
      </div>
    </fieldset>
  );
}
