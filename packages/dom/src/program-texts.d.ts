/** The text of a program that bundles/dom.ts builds. */
declare module '#dist/dom-*' {
  const text: string;
  export default text;
}
