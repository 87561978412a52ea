// happy-dom imports it for `createContextualFragment`, which lp's own parser provides.
export default undefined;
