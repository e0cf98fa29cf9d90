import { afterAll, vi } from 'vitest';

// Tests of the admin commands set this. Once stubbed, it is put back with the rest.
vi.stubEnv('SWARMDECK_SECRET', undefined);

// Test files share a process, so none may leave a fake behind for the next.
afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});
