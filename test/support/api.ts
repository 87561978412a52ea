// Reads the public API of a package from its built type declarations.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from './cli.js';

const DECLARATION_KEYWORDS = /^(export )?(declare )?/gm;

const statementOf = (declaration) => (ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration);

/**
 * Each entry with the names that it exports, and each declaration that those lead to, once. A declaration has its
 * text without comments, and with them.
 */
export function apiOf(name: string) {
  const folder = join(ROOT, 'packages', name);
  const { exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = Object.entries(exports).flatMap(([path, { types }]) => (types ? [[path, join(folder, types)]] : []));
  const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };
  const program = ts.createProgram(
    files.map(([, file]) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const printers = [true, false].map((removeComments) => ts.createPrinter({ removeComments }));
  const declarations = new Map();

  function add(found) {
    const symbol = found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
    const statements = (symbol?.declarations ?? [])
      .map(statementOf)
      .filter((node) => ts.isSourceFile(node.parent ?? {}) && node.getSourceFile().fileName.startsWith(folder));
    if (statements.length === 0 || declarations.has(symbol)) return declarations.get(symbol);
    const [bare, commented] = printers.map((printer) =>
      statements
        .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()))
        .join('\n')
        .replace(DECLARATION_KEYWORDS, ''),
    );
    declarations.set(symbol, { name: symbol.name, bare, commented });
    const visit = (node) =>
      ts.isIdentifier(node) ? void add(checker.getSymbolAtLocation(node)) : ts.forEachChild(node, visit);
    for (const statement of statements) visit(statement);
    return declarations.get(symbol);
  }

  // A file that exports nothing declares globals.
  const symbolsOf = (file) =>
    ts.isExternalModule(file)
      ? checker.getExportsOfModule(checker.getSymbolAtLocation(file))
      : [...file.locals.values()];
  const byName = (a, b) => a.name.localeCompare(b.name, 'en');
  const entries = files.map(([path, file]) => ({
    specifier: `@lp/${name}${path.slice(1)}`,
    exports: symbolsOf(program.getSourceFile(file))
      .map((symbol) => ({ name: symbol.name, declaration: add(symbol) }))
      .sort(byName),
  }));
  return { entries, declarations: [...declarations.values()].sort(byName) };
}
