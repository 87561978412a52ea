import { createElement, link } from '@lp/web/tree/nodes';
import { expect, test } from 'vitest';
import { KERNEL } from './index.js';
import { World } from './world.js';

const newWorld = () => new World({ nodeLimit: 100, exceedNodeLimit() {} });

test('a number means nothing in another world', () => {
  const [ours, theirs] = [newWorld(), newWorld()];
  KERNEL.createDocument(ours, 'text/html');
  const secret = KERNEL.createData(theirs, KERNEL.createDocument(theirs, 'text/html'), 3, 'secret');
  expect(KERNEL.text(theirs, secret)).toBe('secret');
  for (const number of [secret, 0, -1, 1.5, 'length', '__proto__']) expect(() => KERNEL.text(ours, number)).toThrow();
});

test('a walk that crosses into a frame of another origin gives no number', () => {
  const [outer, inner] = [newWorld(), newWorld()];
  const frame = outer.element(KERNEL.createElement(outer, KERNEL.createDocument(outer, 'text/html'), 'iframe', ''));
  const document = inner.createDocument('text/html');
  const body = Object.assign(createElement('body', ''), { owner: document });
  link(document, body);
  Object.assign(frame, { frame: Object.assign(document, { host: frame }) });

  expect(outer.numberOf(body)).toBe(0);
  expect(KERNEL.flatParent(inner, inner.numberOf(body))).toBe(0);
  expect(outer.numberOf(body)).toBe(0);
  expect(KERNEL.host(inner, inner.numberOf(document))).toBe(0);
});
