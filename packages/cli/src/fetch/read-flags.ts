import type { Command } from 'commander';

const moreSelectors = (selector: string, earlier?: string) => (earlier ? `${earlier}, ${selector}` : selector);

/** The flags that say what to read from each page. */
export function addReadFlags(command: Command): Command {
  return command
    .option('--dump <format>', 'markdown (the default), html, tree, links, structured or forms')
    .option('--main', 'limit the Markdown to the main article')
    .option('--select <selector>', 'dump only the elements that match; repeats', moreSelectors)
    .option('--omit <selector>', 'leave the elements that match out of the dump; repeats', moreSelectors)
    .option('--no-link-targets', 'in Markdown, write links and images as their text alone')
    .option('--extract <schema>', 'print the data that a JSON schema names; @FILE reads the schema from a file')
    .option('--wait-selector <selector>', 'wait for this element before reading')
    .option('--wait-script <expression>', 'wait until this JavaScript is truthy before reading');
}
