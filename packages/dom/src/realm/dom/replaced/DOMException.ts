export { DOMException as default } from '../../apis/dom-exception.js';
