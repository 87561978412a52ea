// happy-dom imports it for its `on…` accessors, which lp removes.
export default undefined;
