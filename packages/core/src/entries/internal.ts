// `@lp/core/internal`: the one way past the public face of a `Page` or a `Browser`.

export * from '../page/access.js';
