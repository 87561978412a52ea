import manifest from '../package.json';

/** All of lp's packages share one version. */
export const VERSION: string = manifest.version;
