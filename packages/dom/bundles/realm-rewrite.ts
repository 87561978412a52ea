// Rewrites esbuild's output for a bundle that is evaluated anew for each document, in the page's own global scope.
import type { Options } from 'tsup';

/** Pages replace these (zone.js, polyfills) or declare a `Map` of their own. The bundle keeps the originals. */
const BUILT_INS =
  'Array,ArrayBuffer,Boolean,Date,Error,JSON,Map,Math,Number,Object,Promise,Proxy,RangeError,Reflect,RegExp,Set,String,Symbol,SyntaxError,TypeError,Uint8Array,WeakMap,WeakSet';

function replaceAll(code: string, pattern: RegExp, replacement: string | ((...groups: string[]) => string)): string {
  const rewritten = code.replace(pattern, replacement as string);
  if (rewritten === code) throw new Error(`esbuild's output no longer has ${pattern}.`);
  return rewritten;
}

/** esbuild builds the exports of every lazy module up front, and copies them at each `require`. */
function exportOnFirstUse(code: string): string {
  const tables = new Map<string, string>();
  const without = replaceAll(code, /var (\w+_exports\d*)=\{\};__export\(\1,\{([^}]*)\}\);/g, (_, name, members) => {
    tables.set(name, members.replace(/([\w$]+):\(\)=>([\w$]+)/g, 'get $1(){return $2}'));
    return `/*${name}*/`;
  });
  return replaceAll(without, /\/\*(\w+)\*\/|__toCommonJS\((\w+)\)|\b\w+_exports\d*\b/g, (whole, declared, required) => {
    const name = declared ?? required ?? whole;
    if (!tables.has(name)) return whole;
    if (!declared) return `${name}()`;
    return `var ${name}_made;function ${name}(){return ${name}_made??={__proto__:null,__esModule:true,${tables.get(name)}}}`;
  });
}

/** Each lazy module is wrapped in an object with its path as the key, which costs V8 a hidden class apiece. */
const shareWrapperShape = (code: string): string => replaceAll(code, /__esm\(\{"[^"]+"\(\)\{/g, '__esm({_(){');

export const realmRewrite: NonNullable<Options['plugins']>[number] = {
  name: 'realm-rewrite',
  renderChunk: (code) => ({
    code: `{const{${BUILT_INS}}=globalThis;(()=>{${shareWrapperShape(exportOnFirstUse(code))}})()}`,
  }),
};
