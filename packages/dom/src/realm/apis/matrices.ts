// Points and matrices are happy-dom's.
import DOMPoint from 'happy-dom/lib/dom/DOMPoint.js';
import DOMPointReadOnly from 'happy-dom/lib/dom/DOMPointReadOnly.js';
import DOMMatrix from 'happy-dom/lib/dom/dom-matrix/DOMMatrix.js';
import DOMMatrixReadOnly from 'happy-dom/lib/dom/dom-matrix/DOMMatrixReadOnly.js';
import { window as WINDOW } from 'happy-dom/lib/PropertySymbol.js';
import { named } from '../dom/idl.js';

// Its classes find each other through the window on their prototype.
for (const [name, Class] of Object.entries({ DOMMatrix, DOMMatrixReadOnly, DOMPoint, DOMPointReadOnly }))
  Object.assign(named(name, Class).prototype, { [WINDOW]: globalThis });

export { DOMMatrix, DOMMatrixReadOnly, DOMPoint, DOMPointReadOnly };
