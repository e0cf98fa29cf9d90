import type { ReactNode } from 'react';
import { Button } from '../Button.tsx';

/** A quiet control that changes how the graph is shown, never what it holds. */
export function Tool(props: { onClick: () => void; children: ReactNode }): ReactNode {
  return <Button repeatable small tone="quiet" {...props} />;
}
