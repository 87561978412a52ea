import { asInterface, constants } from '../dom/idl.js';

const CODES: Record<string, number> = {
  IndexSizeError: 1,
  HierarchyRequestError: 3,
  WrongDocumentError: 4,
  InvalidCharacterError: 5,
  NoModificationAllowedError: 7,
  NotFoundError: 8,
  NotSupportedError: 9,
  InUseAttributeError: 10,
  InvalidStateError: 11,
  SyntaxError: 12,
  InvalidModificationError: 13,
  NamespaceError: 14,
  InvalidAccessError: 15,
  TypeMismatchError: 17,
  SecurityError: 18,
  NetworkError: 19,
  AbortError: 20,
  QuotaExceededError: 22,
  TimeoutError: 23,
  InvalidNodeTypeError: 24,
  DataCloneError: 25,
};

export class DOMException extends Error {
  constructor(message = '', name = 'Error') {
    super(message);
    Object.defineProperty(this, 'name', { value: `${name}`, writable: true, configurable: true });
  }

  get code() {
    return CODES[this.name] ?? 0;
  }
}

const constantOf = (name: string) =>
  name
    .replace(/Error$/, 'Err')
    .replace(/\B[A-Z]/g, '_$&')
    .toUpperCase();
constants(
  asInterface('DOMException', DOMException),
  Object.fromEntries(Object.entries(CODES).map(([name, code]) => [constantOf(name), code])),
);
