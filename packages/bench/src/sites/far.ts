// A page of many scripts on a distant server, where the way that a client uses its connections decides its time.
import { execFileSync } from 'node:child_process';

export const FAR_SCRIPTS = 50;
/** Each reply is held back this long. Handshakes are not, which favours HTTP/1.1 and its six connections. */
export const FAR_LATENCY_MS = 50;

/** Each page has scripts of its own, so that no cache helps. */
export function farReply(path: string): { type: string; body: string } {
  if (path.endsWith('.js')) return { type: 'text/javascript', body: 'loaded.textContent++;' };
  const scripts = Array.from(
    { length: FAR_SCRIPTS },
    (_, index) => `<script src="${encodeURI(path)}/${index}.js"></script>`,
  );
  return {
    type: 'text/html',
    body: `<!doctype html><title>Far</title><p id="loaded">0</p>${scripts.join('')}<p id="end"></p>`,
  };
}

/** A key and its certificate in one PEM. Undefined where there is no openssl. */
export function selfSigned(): string | undefined {
  const command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lp-bench -keyout - -out -';
  try {
    return execFileSync('openssl', command.split(' '), { stdio: 'pipe', encoding: 'utf8' });
  } catch {
    return undefined;
  }
}
