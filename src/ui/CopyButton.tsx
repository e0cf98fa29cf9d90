import { type ReactNode, useEffect, useState } from 'react';
import { Button } from './Button.tsx';

const SHOW_RESULT_MS = 2000;

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [result, setResult] = useState<string | null>(null);

  useEffect(() => {
    if (result === null) return;

    const timer = setTimeout(() => setResult(null), SHOW_RESULT_MS);
    return () => clearTimeout(timer);
  }, [result]);

  function copy(): void {
    navigator.clipboard.writeText(text).then(
      () => setResult('Copied'),
      () => setResult('Not allowed'),
    );
  }

  return (
    <Button
      small
      aria-live="polite"
      offBecause={!isSecureContext && 'Copying needs HTTPS. Select the text instead.'}
      onClick={copy}
    >
      {result ?? label}
    </Button>
  );
}
