import type { ReactNode } from 'react';
import { KEY_LISTS, type KeyList } from '../../../model/thread.ts';
import { Button } from '../../../ui/Button.tsx';
import { Problem } from '../../../ui/states.tsx';
import { useChangeSetting, useThreadSettings } from '../data.ts';

const LABELS: Record<KeyList, string> = {
  admins: 'Admin',
  queens: 'Queen',
  trusted: 'Trusted',
  roster: 'On my roster',
};

/** These lists change only what this browser counts. Nothing is published, not even a follow. */
export function KeyLists({ id }: { id: string }): ReactNode {
  const settings = useThreadSettings();
  const change = useChangeSetting();

  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 text-muted">In this browser, treat this key as</legend>
      <div className="flex flex-wrap gap-2">
        {KEY_LISTS.map((name) => {
          const listed = settings[name].includes(id);

          return (
            <Button
              key={name}
              small
              tone="quiet"
              aria-pressed={listed}
              offBecause={settings.configured[name].includes(id) && 'Set in the configuration.'}
              onClick={() => change.mutate({ name, entry: id, listed: !listed })}
            >
              {LABELS[name]}
            </Button>
          );
        })}
      </div>
      {change.error && <Problem>{change.error.message}</Problem>}
    </fieldset>
  );
}
