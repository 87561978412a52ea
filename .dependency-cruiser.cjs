/** Each package imports only from those before it. */
const PACKAGES = ['base', 'net', 'web', 'layout', 'dom', 'core', 'pandascript', 'mcp', 'cli', 'bench'];
/** These are bundled into `@lp/core` alone, so that there is one copy of each class. */
const PRIVATE = PACKAGES.slice(0, PACKAGES.indexOf('core'));
const FRONT_ENDS = PACKAGES.slice(PACKAGES.indexOf('core') + 1);

const anyOf = (names) => `^packages/(${names.join('|')})/`;
const forbid = (name, from, to, pathNot) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: to, ...(pathNot && { pathNot }) },
});

module.exports = {
  forbidden: [
    ...PACKAGES.slice(0, -1).map((name, at) =>
      forbid(`${name}-imports-only-downward`, anyOf([name]), anyOf(PACKAGES.slice(at + 1))),
    ),
    forbid('private-packages-come-through-core', anyOf(FRONT_ENDS), anyOf(PRIVATE)),
    forbid(
      'bench-uses-only-entries',
      '^packages/bench/',
      '^packages/(?!bench/)',
      '/index(\\.d)?\\.ts$|/entries/(?!internal)',
    ),
    forbid('engines-know-no-page-or-tool', '^packages/core/src/engines/', '^packages/core/src/(page|tools|crawl)/'),
    {
      name: 'no-cycles',
      severity: 'error',
      from: { pathNot: '^packages/dom/src/(realm|child)/' },
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
  },
};
