import type { ReactNode } from 'react';
import { Caution } from '../../../ui/states.tsx';

export function InsecureOrigin(): ReactNode {
  if (isSecureContext) return null;

  return (
    <Caution>
      This origin is insecure (plain HTTP). Every check still runs, more slowly, but anyone on the
      network could have altered this page.
    </Caution>
  );
}
