export { SVGElement as default } from '../elements/svg-element.js';
