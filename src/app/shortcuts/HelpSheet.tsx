import type { ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Section } from '../../ui/Section.tsx';
import { VIEWS } from '../views.ts';

interface Shortcut {
  keys: string;
  does: string;
}

const EVERYWHERE: Shortcut[] = [
  { keys: 'Ctrl K', does: 'Find anything' },
  { keys: '/', does: 'Search this view' },
  { keys: 'Esc', does: 'Close a dialog or detail' },
  { keys: '?', does: 'Show this sheet' },
];

const DECIDING: Shortcut[] = [
  { keys: 'Alt J', does: 'Go to the newest request' },
  { keys: 'j k', does: 'Next and previous request' },
  { keys: 'a Enter', does: 'Approve the focused request' },
  { keys: 'd Enter', does: 'Deny it, with a reason' },
];

export function HelpSheet({ onClose }: { onClose: () => void }): ReactNode {
  const views = VIEWS.map((view) => ({ keys: `g ${view.key}`, does: view.label }));

  return (
    <Dialog title="Keyboard shortcuts" wide onClose={onClose}>
      <div className="mb-4 grid items-start gap-x-8 gap-y-4 sm:grid-cols-2">
        <div className="flex flex-col gap-4">
          <Shortcuts title="Everywhere" shortcuts={EVERYWHERE} />
          <Shortcuts title="Deciding" shortcuts={DECIDING} />
        </div>
        <Shortcuts title="Go to" shortcuts={views} />
      </div>
      <Button onClick={onClose}>Close</Button>
    </Dialog>
  );
}

function Shortcuts(props: { title: string; shortcuts: readonly Shortcut[] }): ReactNode {
  return (
    <Section title={props.title} level={3}>
      <dl>
        {props.shortcuts.map(({ keys, does }) => (
          <div key={keys} className="flex items-baseline gap-3 py-0.5">
            <dt className="w-20 shrink-0">
              <kbd className="bg-panel px-1.5 font-mono">{keys}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
