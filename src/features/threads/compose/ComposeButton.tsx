import { type ComponentProps, type ReactNode, useContext } from 'react';
import { useReadOnly } from '../../../store/config.ts';
import { Button } from '../../../ui/Button.tsx';
import { ComposeContext, type Intent } from './intent.ts';

export function ComposeButton({
  intent,
  ...button
}: ComponentProps<typeof Button> & { intent: Intent }): ReactNode {
  const compose = useContext(ComposeContext);
  if (useReadOnly()) return null;

  return <Button {...button} aria-haspopup="dialog" onClick={() => compose(intent)} />;
}
