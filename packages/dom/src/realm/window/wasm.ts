// V8 finishes WebAssembly's promises outside any task, and its streaming forms call into Node. These compile at once.
export function connect(wasm: typeof WebAssembly): typeof WebAssembly {
  const { Module, Instance } = wasm;
  const bytesOf = async (response: Response | PromiseLike<Response>) => (await response).arrayBuffer();
  const compile = async (bytes: BufferSource) => new Module(bytes);
  const instantiate = async (source: BufferSource | WebAssembly.Module, imports?: WebAssembly.Imports) => {
    if (source instanceof Module) return new Instance(source, imports);
    const module = new Module(source as BufferSource);
    return { module, instance: new Instance(module, imports) };
  };
  return Object.assign(wasm, {
    compile,
    instantiate,
    compileStreaming: async (response: Response) => compile(await bytesOf(response)),
    instantiateStreaming: async (response: Response, imports?: WebAssembly.Imports) =>
      instantiate(await bytesOf(response), imports),
  });
}
