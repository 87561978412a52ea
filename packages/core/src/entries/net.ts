// `@lp/core/net`: requests that belong to no page, such as a model's or a test's API step.

export { typeOfFile } from '@lp/net/mime';
export { createNodeNetwork } from '@lp/net/node/network';
export * from '@lp/net/types';
export { parseUserUrl } from '@lp/net/url';
