import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,cli,mock-server}/**/*.test.{ts,tsx}'],
    // Generous, because no test measures speed and CI machines are shared.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
