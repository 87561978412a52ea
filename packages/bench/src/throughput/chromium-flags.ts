/** No images or web fonts. */
export const LEAN_FLAGS = [
  '--blink-settings=imagesEnabled=false',
  '--disable-remote-fonts',
  '--disable-background-networking',
];

/** The same, and no host but this machine. */
export const CHROMIUM_FLAGS = [
  ...LEAN_FLAGS,
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*',
];
