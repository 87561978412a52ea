import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LpError } from '../errors.js';
import { MASK, Secrets } from './secrets.js';

function from(env, variables = {}) {
  const secrets = new Secrets({ env, variables });
  secrets.useAll();
  return secrets;
}
const SEED = { seed: 7, numRuns: 300 };

describe('expanding', () => {
  const secrets = from({ LP_USER: 'ada', LP_LOOP: '$LP_USER $& {{city}}', HOME: '/home' }, { city: 'Oslo' });

  test.each([
    ['$LP_USER in {{ city }}', 'ada in Oslo'],
    ['${LP_USER}_1', 'ada_1'],
    ['my$ecret $5.99 $HOME $LP_', 'my$ecret $5.99 $HOME $LP_'],
    ['$LP_LOOP', '$LP_USER $& {{city}}'],
  ])('%s', (text, expanded) => expect(secrets.expand(text)).toBe(expanded));

  test('an unset name is an error that names it', () => {
    expect(() => secrets.expand('$LP_NOPE', { keepUnknown: true })).toThrow('$LP_NOPE is not set');
    expect(() => secrets.expand('{{town}}')).toThrow('{{town}} is not set');
    expect(secrets.expand('{{town}}', { keepUnknown: true })).toBe('{{town}}');
  });
});

test('a name is secret by a whole word', () => {
  const secret = [
    'LP_PASS',
    'LP_HN_PASSWORD',
    'LP_API_KEY_2',
    'LP_PASSWORD2',
    'LP_OTP',
    'LP_bank_pin',
    'LP_APIKEY',
    'LP_DB_PASSWD',
    'LP_PWD',
  ];
  const plain = ['LP_PASSENGER', 'LP_KEYWORD', 'LP_SHIPPING', 'LP_MONKEY'];
  const secrets = from(Object.fromEntries([...secret, ...plain].map((name) => [name, `value of ${name}.`])));
  expect([...secret, ...plain].filter((name) => secrets.get(`$${name}`).secret)).toEqual(secret);
});

describe('masking', () => {
  const ENCODINGS = {
    plain: (text) => text,
    url: encodeURIComponent,
    'url twice': (text) => encodeURIComponent(encodeURIComponent(text)),
    form: (text) => new URLSearchParams({ q: text }).toString().slice(2),
    json: (text) => JSON.stringify(text).slice(1, -1),
    'json twice': (text) => JSON.stringify(JSON.stringify(text).slice(1, -1)).slice(1, -1),
    'ascii json': (text) =>
      text.replace(/[^a-z0-9]/gi, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    html: (text) =>
      text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;').replaceAll("'", '&#39;'),
    markdown: (text) => text.replace(/[\\`*_[\]|]/g, '\\$&'),
  };
  for (const [inner, outer] of [
    ['json', 'url'],
    ['json twice', 'markdown'],
    ['html', 'form'],
    ['html', 'json'],
    ['json', 'html'],
  ])
    ENCODINGS[`${inner} in ${outer}`] = (text) => ENCODINGS[outer](ENCODINGS[inner](text));
  const unit = fc.constantFrom(...'aZ9 &<>"\'\\/%+$*_[|.\n\té€😀');

  test.each(Object.keys(ENCODINGS))('any secret is hidden in its %s form', (name) => {
    const property = fc.property(fc.string({ unit, minLength: 2, maxLength: 20 }), (middle) => {
      const value = `s${middle}t`;
      expect(from({ LP_PASS: value }).mask(`(${ENCODINGS[name](value)})`)).toBe(`(${MASK})`);
    });
    fc.assert(property, SEED);
  });

  test('a secret that a message has cut short is hidden', () => {
    const { mask } = from({ LP_PASS: 'grey-heron-on-the-weir' });
    expect(mask(`token 'g', "grey-heron"... is not valid`)).toBe(`token 'g', "${MASK}"... is not valid`);
    expect(mask('…on-the-weir, a grey…')).toBe(`…${MASK}, a grey…`);
  });

  test('data keeps a secret that it holds by chance, until the run uses that secret', () => {
    const secrets = new Secrets({ env: { LP_PIN: '1234', LP_PASS: 'a b c d', LP_KEY: 'c0ffee5e55107f3a' } });
    const text = 'SKU 4123456, a b c d, c0ffee5e55107f3a';
    expect(secrets.mask(text)).toBe(`SKU 4123456, a b c d, ${MASK}`);
    secrets.expand('$LP_PIN');
    secrets.use('http://x.test/?q=a+b+c+d');
    expect(secrets.mask(text)).toBe(`SKU 4${MASK}56, ${MASK}, ${MASK}`);
  });

  test('the password of a URL is hidden there, and nowhere else', () => {
    const secrets = from({});
    secrets.use('http://ada:admin@x.test/');
    expect(secrets.mask('http://ada:admin@x.test/admin')).toBe(`http://ada:${MASK}@x.test/admin`);
  });

  test('secrets that overlap leave no part behind', () => {
    expect(from({ LP_A_KEY: 'abcdef', LP_B_KEY: 'defghi', LP_C_KEY: 'bcde' }).mask('<abcdefghi>')).toBe(`<${MASK}>`);
  });

  test('a short secret is hidden only where it stands alone, and an empty one nowhere', () => {
    expect(from({ LP_PIN: '42', LP_KEY: '' }).mask('pin=42&id=1425')).toBe(`pin=${MASK}&id=1425`);
  });

  test('a very long secret is hidden whole', () => {
    const value = Array.from({ length: 9001 }, (_, index) => `${index}+/\n`)
      .join('')
      .trim();
    expect(from({ LP_KEY: value }).mask(`<${value}>`)).toBe(`<${MASK}>`);
  });

  test('an error loses its secrets and its cause', () => {
    const error = new LpError('dns', 'No hunter2.', {
      hint: 'Try hunter2.',
      url: 'http://x/hunter2',
      cause: 'hunter2',
    });
    const masked = from({ LP_PASS: 'hunter2' }).maskError(error);
    expect(masked).toMatchObject({
      code: 'dns',
      message: `No ${MASK}.`,
      hint: `Try ${MASK}.`,
      url: `http://x/${MASK}`,
    });
    expect(masked.cause).toBeUndefined();
  });
});

describe('turning literals back', () => {
  const secrets = from(
    { LP_USER: 'admin', LP_MAIL: 'admin@x.io', LP_PASS: 'hunter2', LP_N: '12', LP_ORIGIN: 'http://x.io' },
    { city: 'Oslo' },
  );

  test.each([
    ['admin@x.io, admin, administrator', '$LP_MAIL, $LP_USER, administrator'],
    ['http://x.io/login', 'http://x.io/login'],
    ['xhunter2y 12 Oslo $LP_USER', 'x${LP_PASS}y 12 {{city}} $LP_USER'],
  ])('%s', (text, turned) => expect(secrets.toPlaceholders(text)).toBe(turned));

  test('expanding undoes it', () => {
    const parts = fc.array(fc.constantFrom('admin', 'hunter2', 'Oslo', '@x.io', ' ', '_', 'a', '-'));
    fc.assert(
      fc.property(parts, (list) => secrets.expand(secrets.toPlaceholders(list.join(''))) === list.join('')),
      SEED,
    );
  });

  test('a typed password becomes secret, under its own name or a new one', () => {
    const own = from({ LP_WORD: 'swordfish', LP_PASSWORD: 'taken' });
    expect(own.addPassword('swordfish')).toEqual({ placeholder: '$LP_WORD', invented: false });
    expect(own.addPassword('tiger-lily')).toEqual({ placeholder: '$LP_PASSWORD_2', invented: true });
    expect(own.mask('swordfish tiger-lily')).toBe(`${MASK} ${MASK}`);
  });
});

describe('origins', () => {
  test('a secret keeps to the origins of its site', () => {
    const secrets = from({ LP_SHOP_API_KEY: 'k-1234', LP_SHOP_ORIGIN: 'shop.example, http://127.0.0.1:81/login' });
    for (const url of ['https://shop.example/a', 'http://127.0.0.1:81/']) secrets.admit('$LP_SHOP_API_KEY', url);
    for (const url of ['http://shop.example/', 'https://shop.example.evil.test/', 'http://127.0.0.1:82/', 'data:,x'])
      expect(() => secrets.admit('$LP_SHOP_API_KEY', url)).toThrow('may be typed only on');
  });

  test('with no setting, it keeps to loopback and the sites that a person named', () => {
    const secrets = from({ LP_BANK_PASSWORD: 'hunter2' }, { site: 'https://www.shop.example' });
    secrets.nameSitesIn('Pay 1.50 at {{site}} as ann@mail.example');
    for (const url of ['http://localhost:3000/', 'https://id.shop.example/']) secrets.admit('$LP_BANK_PASSWORD', url);
    for (const url of ['https://mail.example/', 'https://myshop.example/', 'https://shop.example.test/', 'about:blank'])
      expect(() => secrets.admit('$LP_BANK_PASSWORD', url)).toThrow(
        expect.objectContaining({ code: 'secret_refused', hint: expect.stringContaining('LP_BANK_ORIGIN=') }),
      );
  });

  test.each([
    ['the app on port 3000', 'http://127.0.0.1:3000/', true],
    ['localhost:3000', 'http://localhost:3001/', false],
    ['http://intranet/wiki', 'http://intranet/', true],
    ['version 1.2 of example.com', 'http://localhost/', false],
  ])('whether "%s" names %s', (text, url, isNamed) => {
    const secrets = from({});
    secrets.nameSitesIn(text);
    expect(secrets.isNamed(new URL(url))).toBe(isNamed);
  });

  test('what one fork types stays its own', () => {
    const secrets = from({ LP_PASS: 'hunter2' });
    secrets.fork().addPassword('tiger-lily');
    expect(secrets.fork().placeholders()).toEqual(['$LP_PASS']);
  });
});
