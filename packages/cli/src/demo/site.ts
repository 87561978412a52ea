import { createServer, type IncomingMessage, type Server } from 'node:http';

// A small shop with one page for each engine, and a login.

const BOOKS = [
  { id: 'owls', title: 'A Field Guide to Owls', price: '$24.90', stock: 12 },
  { id: 'tides', title: 'Reading the Tides', price: '$18.00', stock: 3 },
  { id: 'moss', title: 'Moss and Lichen', price: '$31.50', stock: 0 },
];
const SESSION = 'reader=ada';

interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: string;
}

const page = (title: string, body: string): Reply => ({
  body: `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title} - Owl Books</title>
<nav><a href="/">Owl Books</a> | <a href="/shelf">Shelf</a> | <a href="/login">Log in</a></nav>
<main><h1>${title}</h1>${body}</main></html>`,
});

const redirect = (location: string, headers = {}): Reply => ({ status: 303, headers: { location, ...headers } });

const catalogue = (): Reply =>
  page(
    'Catalogue',
    `<ul>${BOOKS.map(({ id, title }) => `<li class="book"><a href="/books/${id}">${title}</a></li>`).join('')}</ul>`,
  );

/** The server sends a placeholder price, which a script replaces. */
const book = ({ id, title }: (typeof BOOKS)[number]): Reply =>
  page(
    title,
    `<p>Price: <b id="price">$0.00</b></p><p id="stock"></p>
<script>
  fetch('/api/books/${id}').then((response) => response.json()).then((book) => {
    document.getElementById('price').textContent = book.price;
    document.getElementById('stock').textContent = book.stock ? book.stock + ' in stock' : 'Sold out';
  });
</script>`,
  );

/** Its text depends on a box with vertical text, which only a real browser lays out. */
const shelf = (): Reply =>
  page(
    'Shelf',
    `<div style="display: flex; width: 900px"><div style="flex: 1"></div><div id="shelf" style="flex: 2; writing-mode: vertical-rl"></div></div>
<p id="fits"></p>
<script>
  const width = document.getElementById('shelf').offsetWidth;
  document.getElementById('fits').textContent = Math.floor(width / 40) + ' books fit on this shelf';
</script>`,
  );

function loginForm(redesigned: boolean, problem = ''): Reply {
  const [user, button] = redesigned ? ['account-name', 'enter'] : ['user', 'log-in'];
  return page(
    'Log in',
    `${problem}<form method="post" action="/login">
<p><label>User name <input id="${user}" name="user" required></label></p>
<p><label>Password <input id="password" name="password" type="password" required></label></p>
<button id="${button}">Log in</button></form>`,
  );
}

const ORDERS_PER_PAGE = 2;

function orders(number: number): Reply {
  const rows = BOOKS.slice((number - 1) * ORDERS_PER_PAGE, number * ORDERS_PER_PAGE).map(
    ({ title, price }) => `<tr class="order"><td class="book">${title}<td class="total">${price}`,
  );
  const next = number * ORDERS_PER_PAGE < BOOKS.length ? `<a rel="next" href="?page=${number + 1}">Next</a>` : '';
  return page('Your orders', `<table>${rows.join('')}</table>${next} <a href="/orders.csv" download>Download</a>`);
}

/** The pages behind the login. */
const MEMBER_PAGES: Record<string, (query: URLSearchParams) => Reply> = {
  '/account': () =>
    page('Your account', '<p>Signed in as <b id="name">ada</b>. You have <b id="points">120</b> points.</p>'),
  '/orders': (query) => orders(Number(query.get('page')) || 1),
  '/orders.csv': () => ({
    headers: { 'content-type': 'text/csv' },
    body: `book,total\n${BOOKS.map(({ title, price }) => `${title},${price}\n`).join('')}`,
  }),
};

async function reply(request: IncomingMessage, redesigned: boolean): Promise<Reply> {
  const { pathname: path, searchParams } = new URL(request.url ?? '/', 'http://localhost');
  if (path === '/') return catalogue();
  if (path === '/shelf') return shelf();
  if (path === '/login' && request.method === 'POST') {
    const form = new URLSearchParams(Buffer.concat(await request.toArray()).toString());
    if (form.get('user') === 'ada' && form.get('password') === 'barn-owl-42')
      return redirect('/account', { 'set-cookie': `${SESSION}; HttpOnly; Path=/` });
    return loginForm(redesigned, '<p role="alert">Wrong user name or password.</p>');
  }
  if (path === '/login') return loginForm(redesigned);
  const memberPage = MEMBER_PAGES[path];
  if (memberPage) return request.headers.cookie?.includes(SESSION) ? memberPage(searchParams) : redirect('/login');
  const found = BOOKS.find(({ id }) => path.endsWith(`/books/${id}`));
  if (!found) return { ...page('Not found', ''), status: 404 };
  if (!path.startsWith('/api/')) return book(found);
  return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(found) };
}

/** With `redesigned`, the login form has other ids, which breaks a recorded script. */
export function createDemoSite(redesigned: boolean): Server {
  return createServer(async (request, response) => {
    const { status = 200, headers, body } = await reply(request, redesigned).catch((): Reply => ({ status: 400 }));
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
  });
}
