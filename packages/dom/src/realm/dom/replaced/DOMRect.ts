export { DOMRect as default } from '../../apis/geometry.js';
