// What the DOM would say about a snapshot's nodes.

export { elementById } from '../tree/ids.js';
export {
  controlOf,
  controlsOf,
  controlValue,
  formOwnerOf,
  inputType,
  isChecked,
  isContentEditable,
  isDisabled,
  isPassword,
  isTextField,
  labelsOf,
  type OptionState,
  optionsOf,
  radioGroupOf,
  sanitizeValue,
  shownValue,
} from './controls.js';
export { nameOf } from './names.js';
export { roleOf } from './roles.js';
export { normalizeSpaces, textOf, titleOf, visibleText } from './text.js';
export { baseUrlOf, hrefOf, linkTarget, resolveUrl } from './urls.js';
export { isVisible } from './visibility.js';
export {
  childElements,
  closest,
  documentOf,
  filterElements,
  findDeep,
  findElement,
  firstChildNamed,
  flatChildren,
  flatParent,
  hasAttribute,
  isElement,
  isHtml,
  isRoot,
  isText,
  parentElement,
  rootOf,
  tokensOf,
  walkFlat,
} from './walk.js';
