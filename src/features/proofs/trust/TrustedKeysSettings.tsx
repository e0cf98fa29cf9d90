import type { ReactNode } from 'react';
import { environmentLines } from '../../../chio/keys.ts';
import { Button } from '../../../ui/Button.tsx';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { saveJson } from '../report/save.ts';
import { AddKeys } from './AddKeys.tsx';
import { ROLE_NAMES, ROLE_POWERS, TestKeyWarning, WholeKey } from './KeyMarks.tsx';
import { keyFileOf, type NamedKey } from './keyFile.ts';
import { configuredKeys, distrustKey, trustOf, useKeyring } from './keyring.ts';

export function TrustedKeysSettings(): ReactNode {
  const { keys, stored } = useKeyring();
  const configured = configuredKeys();
  const all = [...keys, ...configured];

  return (
    <div className="flex flex-col gap-3">
      {all.length === 0 ? (
        <p className="text-muted">
          No key is trusted yet, so only samples can verify. {Object.values(ROLE_POWERS).join(' ')}
        </p>
      ) : (
        <ul aria-label="Trusted keys">
          {configured.map((entry) => (
            <KeyRow key={`configured ${entry.role} ${entry.key}`} entry={entry} />
          ))}
          {keys.map((entry) => (
            <KeyRow key={`${entry.role} ${entry.key}`} entry={entry} removable />
          ))}
        </ul>
      )}

      {!stored && (
        <Caution>This browser refused to store the change. It lasts until this tab closes.</Caution>
      )}

      <AddKeys>
        {all.length > 0 && (
          <>
            <Button small onClick={() => saveJson('swarmdeck-trusted-keys.json', keyFileOf(all))}>
              Export keys
            </Button>
            <CopyButton label="Copy for Chio" text={environmentLines(trustOf(all)).join('\n')} />
          </>
        )}
      </AddKeys>
    </div>
  );
}

function KeyRow({ entry, removable }: { entry: NamedKey; removable?: boolean }): ReactNode {
  const { role, key, name } = entry;

  return (
    <li className="border-rule border-b py-1.5">
      <div className="flex items-center justify-between gap-3">
        <span className="wrap-anywhere min-w-0">
          <b>{ROLE_NAMES[role]}</b>{' '}
          <bdi className="text-muted">
            <Revealed text={name} />
          </bdi>
        </span>
        {removable && (
          <Button
            small
            tone="quiet"
            aria-label={`Remove ${role} key ${name || key.slice(0, 8)}`}
            onClick={() => distrustKey(entry)}
          >
            Remove
          </Button>
        )}
      </div>
      <WholeKey publicKey={key} />
      <TestKeyWarning publicKey={key} />
    </li>
  );
}
