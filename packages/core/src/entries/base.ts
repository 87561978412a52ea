// `@lp/core/base`: errors, limits, time, secrets and files. It loads no engine.

export * from '@lp/base/abort';
export * from '@lp/base/errors';
export * from '@lp/base/files/atomic';
export * from '@lp/base/files/folder';
export * from '@lp/base/files/state';
export * from '@lp/base/files/text';
export * from '@lp/base/limits';
export * from '@lp/base/secrets/index';
export * from '@lp/base/time';
export * from '@lp/base/version';
