import type { ComponentProps, ReactNode } from 'react';
import { Section } from '../../../ui/Section.tsx';

/** The values of `?show=`, each of which scrolls to its part of the page. */
export type PartName =
  | 'claims'
  | 'worktrees'
  | 'resources'
  | 'processes'
  | 'pull-requests'
  | 'gates'
  | 'handoffs'
  | 'incidents'
  | 'spend';

export function partId(name: string): string {
  return `workspace-${name}`;
}

export function Part({
  name,
  ...section
}: { name: PartName } & ComponentProps<typeof Section>): ReactNode {
  return (
    <div id={partId(name)} className="min-w-0 scroll-mt-2">
      <Section {...section} />
    </div>
  );
}
