import { type ReactNode, useMemo } from 'react';
import { ChangeList } from './ChangeList.tsx';
import type { Edit } from './changes.ts';
import { compareLines } from './compare.ts';

export default function Diff({ before, after }: Edit): ReactNode {
  const changes = useMemo(() => compareLines({ before, after }), [before, after]);

  return <ChangeList changes={changes} />;
}
