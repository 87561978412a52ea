import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['packages/*/{src,test}/**/*.test.ts', 'test/**/*.test.ts'],
    // `@lp/*` resolves to the built packages, and Node loads them as it does for a user.
    server: { deps: { external: [/packages[\\/][^\\/]+[\\/]dist[\\/]/] } },
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
