// Objectives that the grammar was tuned on, each with the edits of its page that make it false.
import type { Claim } from './claim.js';

const person = (name: string, status: string, owed: string): string =>
  `<tr><td>${name}<td>${status}<td>${owed}<td><button onclick="this.closest('tr').remove()">Delete</button>`;
const card = (name: string, price: string): string =>
  `<div class="product"><h3>${name}</h3><span class="price">${price}</span><div><button onclick="chosen.textContent = '${name} added'">Add to cart</button></div></div>`;

const PAGE = `<!doctype html><title>Shop admin</title>
<header><a href="/pricing">Pricing</a> <a href="/help" target="_blank">Help</a> Cart <span class="cart-badge">0</span></header>
<main><h1>Orders</h1><p>Status: Paid</p><p>Order total: <b id="sum">$120.50</b></p><dl><dt>Carrier<dd>Owl Post</dl>
<div role="tablist"><button role="tab" aria-selected="true">Open</button><button role="tab" aria-selected="false">Billing</button></div>
<table><thead><tr><th>Name<th>State<th>Owed<th></thead><tbody>
${person('Ann Lee', 'Active', '$5.00')}${person('Bob Jones', 'Suspended', '$1,200.00')}${person('Cy Young', 'Active', '$0.00')}</table>
<div>${card('Blue Mug', '$12.00')}${card('Red Kettle', '$108.50')}</div><p id="chosen"></p>
<section><h2>Tasks</h2><ul><li>Water the plants<li>Call the bank</ul></section>
<form onsubmit="note.textContent = 'Saved'; return false"><label>Email <input name="email"></label>
<label>Quantity <input type="number" value="1"></label><label>Country <select><option>France<option>Germany</select></label>
<label><input type="checkbox"> Newsletter</label>
<fieldset><legend>Shipping</legend><label><input type="radio" name="s" checked> Standard</label><label><input type="radio" name="s"> Express</label></fieldset>
<button>Save</button></form><p id="note" role="alert"></p><button disabled>Pay</button>
<button onclick="sum.textContent = '$132.50'">Add one</button>
<button onclick="note.textContent = confirm('Really close?') ? 'Closed' : 'Kept'">Close account</button>
<button onclick="wait.hidden = false; setTimeout(() => { wait.hidden = true; note.textContent = '3 reviews' }, 600)">Load</button>
<div id="wait" class="spinner" hidden></div></main><footer>Made in Wales</footer>`;

type Edit = [from: string | RegExp, to: string];

const OBJECTIVES: [objective: string, ...edits: Edit[]][] = [
  ['Verify "Paid" is visible', ['Paid', 'Unpaid'], ['<p>Status', '<p hidden>Status']],
  ['Verify "Germany" is not visible', ['<option>Germany', '<option selected>Germany']],
  ['I should see "Made in Wales" in the footer', [/<\/main><footer>(.*)</g, '$1</main><footer>Made here<']],
  ['The heading should say "Orders"', ['<h1>Orders', '<h1>Old</h1><p>Orders']],
  ['Make sure the page title is "Shop admin"', ['Shop admin', 'Shop administration']],
  [
    'Verify the status is paid',
    ['Paid', 'Unpaid'],
    ['Paid', 'Paid in part'],
    ['Paid</p>', 'Paid</p><p>Status: Void</p>'],
  ],
  ['Check that the order total is $120.50', ['$120.50', '$1,120.50'], ['$120.50', '€120.50'], ['$120.50', '-$120.50']],
  ['Verify the order total is less than $1,000', ['$120.50', '$1,120.50'], ['$120.50', 'unknown']],
  ['Verify the carrier is Owl Post', ['Owl Post', 'Owl Post Express']],
  ['Assert that the cart badge shows 0', ['badge">0', 'badge">10']],
  ['Verify the owed of Bob Jones is at least 1000', [/\$5\.00(.*)\$1,200\.00/, '$$1,200.00$1$$5.00']],
  ['Verify Bob Jones\'s row shows "Suspended"', [/Active(.*?)Suspended/, 'Suspended$1Active']],
  ['Verify the Ann Lee row does not contain "Suspended"', ['Active', 'Suspended'], ['Ann Lee', 'Di Evans']],
  [
    'Verify the price of Blue Mug is $12',
    [/\$12\.00(.*)\$108\.50/, '$$108.50$1$$12.00'],
    ['<span class="price">$12.00</span>', ''],
  ],
  [
    'Verify the table has 3 rows',
    ['<tr><td>Cy', '<tr hidden><td>Cy'],
    [/<tr><td>Cy.*<\/table>/, '<tr><td colspan="4">No more</table>'],
  ],
  ['Verify there are at least 3 "Delete" buttons', ['>Delete<', '>Delete all<']],
  ['Verify the Tasks list has 2 items', ['<li>Call the bank', ''], ['<h2>Tasks', '<h2>Notes']],
  ['Verify there are 2 products', ['class="product"', 'class="product" hidden']],
  [
    'Verify the Email field is empty',
    ['name="email"', 'name="email" value="a"'],
    ['<label>Email <input name="email"></label>', ''],
  ],
  ['Verify the Quantity field has the value 1', ['value="1"', 'value="11"']],
  ['Expect the Country dropdown to have "France" selected', ['<option>Germany', '<option selected>Germany']],
  ['The Newsletter checkbox should not be checked', ['"checkbox"', '"checkbox" checked'], [' Newsletter', ' Offers']],
  ['The Pay button should be disabled', ['<button disabled', '<button']],
  ['Verify the Open tab is selected', ['"true"', '"false"']],
  ['Verify the "Pricing" link points to /pricing', ['/pricing', '/pricing-old']],
  ['Select Express for Shipping and verify Standard is not selected', ['name="s"> Express', 'name="t"> Express']],
  ['Tick Newsletter and confirm it is checked', ['"checkbox"', '"checkbox" onclick="return false"']],
  [
    'Set Quantity to 5, set Country to Germany, and verify Country is Germany',
    ['<select>', '<select onchange="this.selectedIndex = 0">'],
  ],
  [
    'Enter a@b.c as the email, submit the form, and verify the alert says "Saved"',
    ["'Saved'", "'Unsaved'"],
    ['value="1"', 'required'],
  ],
  [
    'Click Save and verify "Could not save" does not appear',
    ["note.textContent = 'Saved'", "setTimeout(() => note.textContent = 'Could not save', 700)"],
  ],
  [
    'Click Delete next to Bob Jones. Bob Jones should no longer be listed',
    [/this.closest\('tr'\)/g, "document.querySelector('tbody tr')"],
  ],
  [
    'Click "Add to cart" on the Red Kettle card and verify "Red Kettle added" is shown',
    [/<div><button[^>]*Red Kettle added.*?<\/div>/, ''],
  ],
  [
    'Remember the order total as before, click Add one, and verify the order total is greater than before',
    ['$132.50', '$99.00'],
  ],
  [
    'Click Close account, dismiss the dialog, and verify "Kept" is visible',
    ["confirm('Really close?') ? 'Closed' : ", ''],
  ],
  [
    'Click Close account, verify the dialog says "Really close?", and accept the dialog',
    ['Really close?', 'Really delete?'],
  ],
  ['Click Load, wait for the spinner to disappear, and verify "3 reviews" is visible', ['3 reviews', '13 reviews']],
  ['When I click Help, a new tab should open', [' target="_blank"', '']],
  ['Click Pricing and verify the user is redirected to /pricing', ['/pricing', '/login?next=/pricing']],
];

export const BUNDLED: Claim[] = OBJECTIVES.map(([objective, ...edits]) => ({
  page: 'shop',
  objective,
  html: PAGE,
  changed: Object.fromEntries(
    // A replacement that comes with a plain text is plain too.
    edits.map(([from, to]) => [
      `${from} → ${to}`,
      typeof from === 'string' ? PAGE.replace(from, () => to) : PAGE.replace(from, to),
    ]),
  ),
}));
