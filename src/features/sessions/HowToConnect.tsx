import type { ReactNode } from 'react';
import { Empty } from '../../ui/states.tsx';

export function HowToConnect(): ReactNode {
  return (
    <Empty>
      No sessions yet. To see those of Claude Code or Codex, run{' '}
      <code className="font-mono text-text">swarmdeck connect claude</code> or{' '}
      <code className="font-mono text-text">swarmdeck connect codex</code> on their machine.
    </Empty>
  );
}
