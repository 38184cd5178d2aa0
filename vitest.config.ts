import { configDefaults, defineConfig } from 'vitest/config';

const shared = { isolate: false, testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    projects: [
      {
        test: {
          ...shared,
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: [
            ...configDefaults.exclude,
            'test/package/**',
            'test/spark/**',
            'test/studio/**',
            'test/stores/servers/**',
          ],
        },
      },
      // Starts database servers, which `.ci/run` installs.
      { test: { ...shared, name: 'servers', include: ['test/stores/servers/*.test.ts'] } },
      // Drives Chromium, from PATH or CHROMIUM.
      {
        test: {
          ...shared,
          name: 'studio',
          include: ['test/studio/*.test.ts'],
          fileParallelism: false,
          expect: { poll: { timeout: 15_000 } },
        },
      },
      // Starts Spark from SPARK_HOME, unless SPARK_REMOTE names a server on this machine.
      {
        test: {
          ...shared,
          name: 'spark',
          globalSetup: 'test/spark/global-setup.ts',
          setupFiles: 'test/spark/skip-gaps.ts',
          // These try DuckDB's own forms, or sizes that would take minutes.
          exclude: ['**/{formats,conversion-types,order-at-scale,range-join}.test.ts'],
          include: [
            'test/spark/*.test.ts',
            'test/{functions,steps}/*.test.ts',
            'test/insight/{preview,statistics}.test.ts',
          ],
        },
      },
      // Installs the package as a user would, so it needs the registry.
      { test: { ...shared, name: 'package', include: ['test/package/*.test.ts'], testTimeout: 600_000 } },
    ],
  },
});
