import { webcrypto } from 'node:crypto';
import { onTestFinished, vi } from 'vitest';

/** For the rest of this test, `crypto` is what a page served over plain HTTP gets. */
export function withoutWebCrypto() {
  vi.stubGlobal('crypto', { getRandomValues: webcrypto.getRandomValues.bind(webcrypto) });
  onTestFinished(() => void vi.unstubAllGlobals());
}
