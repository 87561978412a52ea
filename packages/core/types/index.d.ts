// The root tsconfig.json leads the type checker here. Bundlers pass over a .d.ts, and take the built package as users do.
export * from '../src/index.js';
