// V8 finishes WebAssembly's promises outside any task, and its streaming forms call into Node. These compile at once.
import { allowsScript } from '../loading/policy.js';

export function connect(wasm: typeof WebAssembly): typeof WebAssembly {
  wasm.Module = new Proxy(wasm.Module, {
    construct(Original, bytes) {
      if (allowsScript({ use: 'wasm' })) return Reflect.construct(Original, bytes);
      throw new wasm.CompileError(
        "Compiling WebAssembly violates the Content Security Policy, which lacks 'wasm-unsafe-eval'.",
      );
    },
  });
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
