import { LpError } from '@lp/base/errors';
import ipaddr from 'ipaddr.js';
import { bareUrl, isIpLiteral, isLocalhostName } from './url.js';

/** Addresses that are set aside for examples lead nowhere, so there is nothing behind them to protect. */
const DOCUMENTATION = /^(192\.0\.2|198\.51\.100|203\.0\.113)\.|^2001:db8:/;

export const unbracket = (hostname: string): string => (hostname[0] === '[' ? hostname.slice(1, -1) : hostname);

/** True for all but public unicast addresses, and for text that is no address. */
export function isPrivateAddress(text: string): boolean {
  if (text.startsWith('127.') || !ipaddr.isValid(text)) return true;
  const address = ipaddr.process(text);
  if (DOCUMENTATION.test(address.toString())) return false;
  const range = address.range();
  const bytes = address.toByteArray();
  // NAT64 and 6to4 addresses stand for the IPv4 address inside them.
  if (range === 'rfc6052') return isPrivateAddress(bytes.slice(12).join('.'));
  if (range === '6to4') return isPrivateAddress(bytes.slice(2, 6).join('.'));
  return range !== 'unicast' || (bytes.length === 16 && bytes[0] === 0);
}

/** The addresses of a host that needs no look-up. As in Chromium, every name under `localhost` is loopback. */
export function fixedAddresses(hostname: string): string[] | undefined {
  if (isIpLiteral(hostname)) return [unbracket(hostname)];
  return isLocalhostName(hostname) ? ['127.0.0.1', '::1'] : undefined;
}

export const privateAddressError = (url: URL): LpError =>
  new LpError('private_address', `${url.host} is a loopback or private address, which this request may not reach.`, {
    hint: 'A public page cannot lead to one: open it directly, or name it in the task. --block-private-networks and lp serve refuse them all.',
    url: bareUrl(url),
  });
