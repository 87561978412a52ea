// Pages of the kinds that scripts drive. Healing was tuned on all of them.

const each = <T>(items: T[], render: (item: T, index: number) => string): string => items.map(render).join('\n');
const slug = (text: string): string => text.toLowerCase().replace(/\W+/g, '-');
const page = (title: string, body: string): string =>
  `<!doctype html><html lang="en"><title>${title}</title><body>${body}</body></html>`;

const nav = (...names: string[]): string =>
  `<nav class="site-nav"><ul class="menu">${each(names, (name) => `<li class="menu-item"><a class="nav-${slug(name)}" href="/${slug(name)}">${name}</a></li>`)}</ul></nav>`;

const field = (prefix: string, label: string, type = 'text'): string => {
  const id = `${prefix}-${slug(label)}`;
  return `<div class="field"><label for="${id}">${label}</label><input class="control" type="${type}" id="${id}" name="${id.replaceAll('-', '_')}"></div>`;
};

const bareForm = (action: string, label: string): string =>
  `<form action="${action}" id="${action}-form"><table><tr><td>username:</td><td><input class="who" name="acct"></td></tr>
  <tr><td>password:</td><td><input class="key" type="password" name="pw"></td></tr></table><input class="go" type="submit" value="${label}"></form>`;

export const TUNED: Record<string, string> = {
  login: page(
    'Login',
    `<b>Login</b>${bareForm('login', 'login')}<a id="forgot" href="/forgot">Forgot your password?</a><b>Create Account</b>${bareForm('create', 'create account')}`,
  ),
  checkout: page(
    'Checkout',
    `${nav('Home', 'Shop', 'Cart')}<h1>Checkout</h1><form action="/order" id="checkout">
    ${each(['Shipping', 'Billing'], (part) => `<fieldset id="${slug(part)}"><legend>${part}</legend>${each(['Name', 'Street', 'City'], (label) => field(slug(part), label))}</fieldset>`)}
    <label class="pick">Country <select id="country" name="country"><option>Peru</option><option>Chile</option></select></label>
    <label class="pick"><input type="checkbox" id="terms" name="terms"> I accept the terms</label>
    <label class="pick"><input type="checkbox" id="news" name="news"> Send me news</label>
    <div class="actions"><button type="button" id="save-cart" class="btn">Save for later</button><button id="place-order" class="btn">Place order</button></div></form>
    <dl class="totals"><dt>Subtotal</dt><dd id="subtotal" data-value>$40.00</dd><dt>Shipping</dt><dd id="postage" data-value>$0.00</dd><dt>Total</dt><dd id="total" data-value>$40.00</dd></dl>`,
  ),
  members: page(
    'Members',
    `<h1>Members</h1><button id="invite" class="btn">Invite</button><table id="members"><thead><tr><th>Name</th><th>Role</th><th></th></tr></thead><tbody>
    ${each(['Ada Byron', 'Bo Chen', 'Cy Diaz', 'Di Evans'], (name, index) => `<tr id="member-${slug(name)}"><td class="name">${name}</td><td class="role">${index ? 'Editor' : 'Owner'}</td><td class="tools"><button class="edit">Edit</button><button class="delete">Delete</button></td></tr>`)}</tbody></table>`,
  ),
  catalogue: page(
    'Kettles',
    `${nav('Home', 'Kettles', 'Teapots')}<form action="/search" class="search"><input id="q" name="q" placeholder="Search"><button class="find">Search</button></form><h1 id="title" data-value>Kettles</h1><div class="grid">
    ${each(['Copper kettle', 'Steel kettle', 'Travel kettle'], (name, index) => `<div class="card" id="${slug(name)}"><h3 class="card-title" data-values>${name}</h3><div class="card-foot"><span class="price" data-values>$${20 + 7 * index}.90</span><button class="add">Add to cart</button></div></div>`)}</div>
    <div class="pager"><a class="previous" href="/kettles?page=1">Previous</a><a class="next" href="/kettles?page=3">Next</a></div>`,
  ),
  settings: page(
    'Settings',
    `<h1>Settings</h1>${each(['Profile', 'Notifications', 'Privacy'], (part) => `<section id="${slug(part)}"><h2>${part}</h2>${field(slug(part), `${part} note`)}<div class="bar"><button class="cancel">Cancel</button><button class="save">Save</button></div></section>`)}
    <section id="danger"><h2>Danger zone</h2><p>This cannot be undone.</p><button id="export-data">Export data</button><button id="delete-account">Delete account</button></section>`,
  ),
  tasks: page(
    'Tasks',
    `<h1>Tasks</h1><input class="new-task" placeholder="What needs doing?"><ul class="tasks">
    ${each(['Water the plants', 'Call the bank', 'Mend the gate'], (name) => `<li class="task"><input class="toggle" type="checkbox"><span class="text" data-values>${name}</span><button class="destroy" aria-label="Remove"></button></li>`)}</ul>
    <footer class="foot"><span class="count" data-value>3 items left</span><button class="clear">Clear completed</button></footer>`,
  ),
  inbox: page(
    'Inbox',
    `<header class="top"><button id="compose">Compose</button><input id="filter" type="search" aria-label="Search mail"><span>Unread: <b id="unread" data-value>12</b></span></header>
    <div role="toolbar" class="bar">${each(['Archive', 'Report spam', 'Delete'], (name) => `<div role="button" class="tool tool-${slug(name)}" aria-label="${name}"></div>`)}</div><div class="threads">
    ${each(
      [
        ['Mia', 'Lunch on Friday'],
        ['Bank', 'Your statement'],
        ['Mia', 'Photos from the trip'],
        ['Noor', 'Draft for review'],
      ],
      ([from, subject], index) =>
        `<div class="thread"><input type="checkbox" class="pick" aria-label="Select"><span class="from">${from}</span><a class="subject" data-values href="/mail/${700 + index}">${subject}</a><time>${index + 2} hours ago</time><button class="star">Star</button></div>`,
    )}</div>`,
  ),
  flights: page(
    'Flights',
    `<h1>Find a flight</h1><form action="/flights" id="trip"><div class="kind">${each(['Return', 'One way'], (name) => `<label><input type="radio" class="kind-${slug(name)}" name="kind" value="${slug(name)}">${name}</label>`)}</div>
    <p><input id="from" name="o" placeholder="From"><input id="to" name="d" placeholder="To"></p><p>Passengers <select id="people" name="n"><option>1</option><option>2</option></select></p><button id="search">Search flights</button></form>
    <h2>Results</h2><ol class="results">${each(['Condor Air', 'Puffin Jet', 'Skylark'], (name, index) => `<li class="result"><strong class="airline" data-values>${name}</strong><span class="times">0${6 + index}:30</span><em class="fare" data-values>€${120 + 35 * index}</em><a class="details" href="/flight/${slug(name)}">Details</a><button class="book">Book</button></li>`)}</ol>`,
  ),
  article: page(
    'Tides',
    `${nav('News', 'Science', 'About')}<main><article class="story"><h1 class="headline" data-value>Why tides lag the moon</h1><p class="byline">By <a class="author" data-value href="/people/ines">Ines Ruiz</a></p><p>Water is slow to move.</p>
    <div class="share"><button class="like">Like</button><button class="bookmark">Bookmark</button></div></article><section class="comments"><h2>Comments</h2>
    ${each(
      [
        ['kai', 'Clear and short.'],
        ['lena', 'What about lakes?'],
      ],
      ([who, text]) =>
        `<div class="comment" id="comment-${who}"><b class="who">${who}</b><p class="body" data-values>${text}</p><div class="links"><a class="reply" href="#">Reply</a> <a class="flag" href="#">Flag</a></div></div>`,
    )}
    <form action="/comment"><textarea id="comment" name="text" aria-label="Your comment"></textarea><button id="post">Post</button></form></section></main>
    <footer><form action="/subscribe"><label>Email <input id="subscriber" type="email" name="email"></label><button id="subscribe">Subscribe</button></form></footer>`,
  ),
  plans: page(
    'Plans',
    `<h1>Plans</h1><div class="period"><span class="tab monthly" role="tab">Monthly</span><span class="tab yearly" role="tab">Yearly</span></div><div class="plans">
    ${each(['Starter', 'Team', 'Company'], (name, index) => `<div class="plan plan-${slug(name)}"><div class="head"><h2>${name}</h2><p class="cost" data-values>$${9 * (index + 1)}</p></div><ul><li>Support by mail</li><li>${5 ** index} projects</li></ul><a class="choose" href="/signup?plan=${slug(name)}">Choose plan</a></div>`)}</div>
    <h2>Questions</h2>${each(['Can I cancel?', 'Is there a trial?'], (name) => `<details class="faq"><summary class="ask-${slug(name)}q">${name}</summary>Yes.</details>`)}`,
  ),
  orders: page(
    'Bestellungen',
    `<h1>Bestellungen</h1><form action="/konto" class="konto"><div>Vorname</div><div><input id="vorname"></div><div>Nachname</div><div><input id="nachname"></div><input type="submit" id="speichern" value="Speichern"><input type="reset" id="leeren" value="Leeren"></form>
    <table class="liste"><tr><th>Nr.</th><th>Status</th><th>Menge</th><th></th></tr>${each([5121, 5122, 5127], (number) => `<tr class="zeile" id="nr-${number}"><td class="nummer" data-values>${number}</td><td>offen</td><td><input class="menge" type="text"></td><td><a class="rechnung" href="/rechnung/${number}">Rechnung</a> <button class="storno">Stornieren</button></td></tr>`)}</table>
    <table class="summe"><tr><th>Offen</th><td class="offen" data-value>3</td></tr><tr><th>Bezahlt</th><td class="bezahlt" data-value>14</td></tr></table>`,
  ),
  deploy: page(
    'Deploy',
    `<aside class="side">${each(['Overview', 'Builds', 'Secrets'], (name) => `<a class="side-link" id="to-${slug(name)}" href="/app/${slug(name)}">${name}</a>`)}</aside><main>
    ${each(['Staging', 'Production'], (name) => `<div class="env" id="env-${slug(name)}"><div class="env-head"><span class="env-name">${name}</span><span class="badge">healthy</span></div><label>Branch <input class="branch" name="branch"></label><label><input type="checkbox" class="auto"> Deploy on push</label><div class="row"><button class="deploy">Deploy</button><button class="rollback">Roll back</button></div></div>`)}
    <div role="dialog" class="modal"><h3>Rotate the key?</h3><button class="no">Keep it</button><button class="yes">Rotate</button></div><p>Version: <code id="version" data-value>4.2.1</code></p></main>`,
  ),
};
