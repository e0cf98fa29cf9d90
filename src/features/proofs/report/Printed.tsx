import { type ReactNode, useEffect, useState } from 'react';
import { createPortal, flushSync } from 'react-dom';
import './print.css';

/** What is printed in place of the console, by our button or by the browser's own menu. */
export function Printed({ children }: { children: ReactNode }): ReactNode {
  const [printing, setPrinting] = useState(false);

  useEffect(() => {
    const stop = new AbortController();
    const options = { signal: stop.signal };

    addEventListener('beforeprint', () => flushSync(() => setPrinting(true)), options);
    addEventListener('afterprint', () => setPrinting(false), options);
    return () => stop.abort();
  }, []);

  if (!printing) return null;

  return createPortal(
    <article className="proof-report hidden flex-col gap-3 text-[0.75rem] text-text print:flex">
      {children}
      <p className="text-muted">
        Checked by Swarmdeck in a browser. This page is not signed: to rely on it, verify again.
      </p>
    </article>,
    document.body,
  );
}
