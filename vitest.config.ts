import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,server,sdk,cli,mock-server}/**/*.test.{ts,tsx}'],
    // Vitest would leave one core idle, which on a two-core machine is half of it.
    maxWorkers: '100%',
    // Generous, because no test measures speed and CI machines are shared.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
