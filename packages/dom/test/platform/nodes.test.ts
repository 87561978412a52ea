import { probes } from './probe.js';

probes('nodes', {
  'insertion, removal and their errors': [
    '<div id=a><i id=b></i><i id=c></i></div>',
    () => {
      const [a, b, c] = [$('#a'), $('#b'), $('#c')];
      log(
        attempt(() => b.appendChild(a)),
        attempt(() => b.removeChild(c)),
        attempt(() => a.insertBefore(b, a)),
        attempt(() => a.appendChild(null)),
      );
      log(attempt(() => document.appendChild(document.createElement('p'))));
      a.insertBefore(b, b);
      a.replaceChild(c, b);
      log(a.childNodes);
      c.before(b, 'x', c);
      log(a.innerHTML);
      c.after(b);
      b.replaceWith(b, 'y');
      log(a.innerHTML);
      a.prepend(b, c);
      log(a.children, a.firstChild, a.lastChild.data);
      a.normalize();
      log(a.childNodes.length);
      a.textContent = 0;
      log(a.innerHTML);
      a.textContent = null;
      log(a.childNodes.length);
    },
  ],
  'the accessors of Node work on every kind of node': [
    '<p>a</p><svg transform="translate(2,3) scale(2)"></svg>',
    () => {
      const { nodeName, textContent, nodeValue } = Object.getOwnPropertyDescriptors(Node.prototype);
      textContent.set.call($('p'), 'b');
      for (const node of [$('p'), $('p').firstChild, document])
        log(nodeName.get.call(node), textContent.get.call(node), nodeValue.get.call(node));
      const { a, e, f } = $('svg').transform.baseVal.consolidate().matrix;
      log(a, e, f);
    },
  ],
  'a constructor that defines another element leaves the order of upgrades alone': [
    '<div></div>',
    () => {
      const logging = (before?: () => void) =>
        class extends HTMLElement {
          constructor() {
            super();
            before?.();
            log(this.localName);
          }
        };
      customElements.define(
        'x-a',
        logging(() => customElements.define('x-c', logging())),
      );
      customElements.define('x-b', logging());
      $('div').innerHTML = '<x-a></x-a><x-b></x-b>';
    },
  ],
  'custom elements that are made by script': [
    '',
    () => {
      customElements.define(
        'x-b',
        class extends HTMLElement {
          static observedAttributes = ['k'];
          constructor() {
            super();
            this.attachShadow({ mode: 'open' }).innerHTML = '<x-c></x-c>';
            log('constructed');
          }
          attributeChangedCallback(name) {
            log(name);
          }
        },
      );
      customElements.define(
        'x-c',
        class extends HTMLElement {
          connectedCallback() {
            log('inner', this.getRootNode().host);
          }
        },
      );
      const made = document.createElement('x-b');
      made.setAttribute('k', '');
      document.body.append(made);
      const holder = document.createElement('div');
      holder.insertAdjacentHTML('beforeend', '<x-b k></x-b>');
      log(!!holder.firstChild.shadowRoot);
    },
  ],
  'members are where libraries look for them': [
    '<input>',
    () => {
      const own = (Class, name) => Object.hasOwn(Class.prototype, name);
      log(
        own(HTMLInputElement, 'value'),
        own(HTMLTextAreaElement, 'value'),
        own(HTMLSelectElement, 'value'),
        own(Element, 'innerHTML'),
        own(Node, 'firstChild'),
        own(Document, 'cookie'),
        own(HTMLElement, 'onclick'),
        own(HTMLScriptElement, 'src'),
      );
      log(
        JSON.stringify($('input')),
        document instanceof HTMLDocument,
        window instanceof EventTarget,
        attempt(() => Element.prototype.id),
      );
    },
  ],
  'collections are live': [
    '<ul><li id=a class="x y"><li id=b name=n class=x></ul>',
    () => {
      const [list, nodes, fixed] = [
        document.getElementsByClassName('x'),
        $('ul').childNodes,
        document.querySelectorAll('li'),
      ];
      log(list.b, list.n, list.namedItem('a'), list[5], list.item(5), Object.keys(list), 1 in list, 2 in list);
      $('#a').remove();
      log(
        list,
        nodes,
        fixed,
        Array.prototype.slice.call(nodes),
        document.getElementsByTagName('LI').length,
        document.getElementsByName('n'),
      );
      log(`${list}`, `${nodes}`, nodes === $('ul').childNodes, typeof nodes.forEach, typeof list.forEach);
    },
  ],
  'collections follow attributes and adoption': [
    '<p id=a></p><a id=l></a><form></form><input id=i>',
    () => {
      const lists = [
        document.getElementsByClassName('x'),
        document.getElementsByName('n'),
        document.links,
        $('form').elements,
        $('#a').children,
      ];
      log(...lists);
      $('#a').className = 'x';
      $('#i').name = 'n';
      $('#l').href = '#';
      $('form').id = 'f';
      $('#i').setAttribute('form', 'f');
      log(...lists);
      const moved = $('#a');
      document.implementation.createHTMLDocument().body.append(moved);
      moved.append(document.createElement('b'));
      log(...lists);
    },
  ],
  'ids follow the tree': [
    '<p id=x>1</p><p id=x>2</p><template><b id=t></b></template>',
    () => {
      const p = document.createElement('p');
      p.id = 'x';
      p.textContent = '0';
      document.body.prepend(p);
      log(
        document.getElementById('x').textContent,
        document.getElementById('t'),
        $('template').content.getElementById('t'),
      );
      p.id = 'y';
      log(document.getElementById('x').textContent, document.getElementById('y'), window.y, window.x.length);
      new DOMParser().parseFromString('<i id=z></i>', 'text/html');
      log(typeof z);
    },
  ],
  attributes: [
    '<p id=p a=1 data-foo-bar="" class=" a  b a"></p><svg id=s viewBox="0 0 1 2"><use xlink:href="#p"/></svg>',
    () => {
      const p = $('#p');
      const node = p.getAttributeNode('A');
      node.value = '2';
      log(
        p.getAttribute('a'),
        node.nodeName,
        node.ownerElement,
        p.attributes.length,
        p.attributes.a.value,
        p.attributes[0].name,
        node === p.attributes[1],
      );
      p.setAttribute('x:y', 1);
      p.setAttribute('y', 2);
      p.setAttribute('@click', 3);
      log(
        p.getAttributeNames(),
        attempt(() => p.setAttribute('a b', '')),
      );
      log(
        { ...p.dataset },
        'fooBar' in p.dataset,
        p.classList.length,
        p.classList.toggle('c'),
        p.className,
        p.classList.replace('a', 'c'),
        p.className,
        attempt(() => p.classList.add('')),
      );
      p.dataset.bigName = 5;
      delete p.dataset.fooBar;
      p.removeAttribute('a');
      log(p.outerHTML, node.ownerElement);
      log(
        $('#s').getAttribute('viewBox'),
        $('#s').getAttribute('viewbox'),
        $('use').getAttributeNS('http://www.w3.org/1999/xlink', 'href'),
        $('use').attributes[0].localName,
      );
    },
  ],
  reflection: [
    '<base href="/d/"><a href="x?q#h">a</a><img src=i.png><form></form><input type=WHAT maxlength=3><label for=q></label><td></td><script></script>',
    () => {
      const [a, input] = [$('a'), $('input')];
      log(
        a.href,
        a.pathname,
        a.search,
        a.hash,
        `${a}`,
        a.tabIndex,
        $('img').src,
        $('form').action.endsWith(location.pathname),
        $('form').method,
        $('form').enctype,
        document.baseURI,
      );
      a.hash = 'z';
      log(
        a.getAttribute('href'),
        input.type,
        input.maxLength,
        input.minLength,
        $('label').htmlFor,
        document.body.tabIndex,
        input.role,
        input.ariaLabel,
      );
      input.ariaLabel = 'x';
      input.hidden = true;
      input.readOnly = 1;
      log(input.outerHTML);
      log(
        ...['p', 'h2', 'foo', 'x-y', 'nav', 'td', 'video'].map((tag) => `${document.createElement(tag)}`),
        document.createElement('video') instanceof HTMLMediaElement,
        a.constructor.name,
      );
      log(
        attempt(() => document.createElement('<p>')),
        attempt(() => new HTMLElement()),
        new Image(3).outerHTML,
        new Option('t', 'v', true).outerHTML,
        new Image() instanceof HTMLImageElement,
      );
    },
  ],
  'templates, cloning and adoption': [
    '<template><p>a</p></template><input value=a><select><option>a<option selected>b</select>',
    () => {
      const template = $('template');
      log(
        template.firstChild,
        template.content.firstChild,
        template.content.ownerDocument === document,
        template.cloneNode(true).innerHTML,
        template.cloneNode().innerHTML,
      );
      const copy = document.importNode(template.content, true);
      log(copy.firstChild.ownerDocument === document, copy.nodeName);
      $('input').value = 'b';
      log($('input').cloneNode().value, $('select').cloneNode(true).value);
      const other = document.implementation.createHTMLDocument('x');
      other.body.append($('input'));
      log(
        other.title,
        other.body.firstChild.ownerDocument === other,
        other.body.firstChild.isConnected,
        other.defaultView,
        document.cloneNode(true).querySelector('select'),
      );
      log(
        template.isEqualNode(template.cloneNode(true)),
        template.compareDocumentPosition($('select')),
        $('select').compareDocumentPosition(document.body),
      );
    },
  ],
  selectors: [
    '<div id=r lang=en-GB><p id=a class="x">1</p><p id=b data-k="A b"></p><b id=c><i id=d></i></b><input id=e type=checkbox checked><fieldset disabled><input id=f required></fieldset></div>',
    () => {
      for (const selector of [
        'p + p',
        'p ~ *',
        '#r > :nth-child(2n+1)',
        ':nth-last-of-type(1):not(html *)',
        'p:empty',
        '[data-k~=b]',
        '[data-k^=a i]',
        '[type=CHECKBOX]',
        'b:has(> i)',
        'p:has(+ b)',
        ':is(i, :nope)',
        ':checked',
        ':disabled',
        'P:lang(en)',
        ':nth-child(2 of p)',
        'p::before',
        ':required',
        'b i, .x',
      ])
        log(selector, document.querySelectorAll(selector));
      log(
        $('#c').querySelectorAll('div i'),
        $('#r').querySelectorAll(':scope > b'),
        $('#d').closest('div'),
        $('#d').matches(':scope'),
      );
      log(
        ...['', 'p >', '> p', ':visible', 'p:contains(1)', '#1', '[a=#b]', '[a!=b]', 'p:eq(0)', 'p,', '#'].map(
          (selector) => attempt(() => $(selector)),
        ),
      );
    },
  ],
  'mutation observers': [
    '<div id=a><p id=b>x</p></div>',
    async () => {
      const observer = new MutationObserver((records) => {
        for (const r of records)
          log(r.type, r.target, r.addedNodes, r.removedNodes, r.previousSibling, r.attributeName, r.oldValue);
      });
      observer.observe($('#a'), {
        subtree: true,
        childList: true,
        attributeOldValue: true,
        characterDataOldValue: true,
      });
      observer.observe($('#b'), { attributes: true });
      $('#b').title = '';
      $('#b').title = 'z';
      $('#b').firstChild.data = 'y';
      $('#a').append('1', document.createElement('i'));
      $('#a').innerHTML = '<u></u><s></s>';
      log('sync');
      await Promise.resolve();
      log('after');
      $('#a').replaceChild($('s'), $('u'));
      log(
        observer.takeRecords().length,
        attempt(() => observer.observe(document, {})),
      );
    },
  ],
  'custom elements': [
    '<x-a id=a k=1><b></b></x-a><template><x-a id=t></x-a></template><p is=x-p id=p></p>',
    async () => {
      class A extends HTMLElement {
        static observedAttributes = ['k'];
        constructor() {
          super();
          log('new', this.id);
        }
        connectedCallback() {
          log('in', this, this.childNodes.length);
        }
        disconnectedCallback() {
          log('out', this);
        }
        attributeChangedCallback(...change) {
          log(...change);
        }
      }
      const defined = customElements.whenDefined('x-a');
      log($('#a').matches(':defined'));
      customElements.define('x-a', A);
      log((await defined) === A, $('#a') instanceof A, $('template').content.firstChild instanceof A);
      document.body.append($('#a'));
      document.body.append(document.importNode($('template').content, true));
      document.createElement('div').innerHTML = '<x-a id=d></x-a>';
      const made = new A();
      made.setAttribute('k', '2');
      made.removeAttribute('k');
      log(made.localName, document.createElement('x-a') instanceof A);
      customElements.define(
        'x-p',
        class extends HTMLParagraphElement {
          connectedCallback() {
            log('built-in', this);
          }
        },
        { extends: 'p' },
      );
      log(
        attempt(() => customElements.define('x-a', class extends HTMLElement {})),
        attempt(() => customElements.define('a', A)),
      );
    },
  ],
  'shadow trees and slots': [
    '<div id=h><i id=a slot=s></i><b id=b></b></div>',
    async () => {
      const root = $('#h').attachShadow({ mode: 'open' });
      root.addEventListener('slotchange', (event) => log('slotchange', event.target));
      root.innerHTML = '<p id=in><slot id=s name=s></slot></p><slot id=d></slot><slot id=e name=e>x</slot><input id=f>';
      log(
        root.querySelector('#s').assignedNodes(),
        $('#b').assignedSlot,
        root.querySelector('#e').assignedNodes({ flatten: true }),
        $('#in'),
        root.getElementById('in').getRootNode() === root,
        root.firstChild.parentElement,
      );
      await tick();
      $('#b').slot = 's';
      await tick();
      root.getElementById('f').focus();
      log(
        document.activeElement,
        root.activeElement,
        attempt(() => $('#h').attachShadow({ mode: 'open' })),
        attempt(() => $('#a').attachShadow({ mode: 'open' })),
      );
    },
  ],
  traversal: [
    '<div id=r><p id=a>x<i id=b></i></p><!--c--><p id=c><i id=d></i></p></div>',
    () => {
      const drain = (next) => {
        const nodes = [];
        for (let node = next(); node; node = next()) nodes.push(node);
        return nodes;
      };
      const walker = document.createTreeWalker($('#r'), NodeFilter.SHOW_ELEMENT, (node) =>
        node.id === 'a' ? 3 : node.id === 'c' ? 2 : 1,
      );
      log(
        drain(() => walker.nextNode()),
        drain(() => walker.previousNode()),
        walker.firstChild(),
        walker.nextSibling(),
        walker.parentNode(),
      );
      const iterator = document.createNodeIterator($('#r'));
      log(
        drain(() => {
          const node = iterator.nextNode();
          if (node?.id === 'a') node.remove();
          return node;
        }),
      );
    },
  ],
  'ranges and selection': [
    '<p id=p>one <b>two</b> three</p>',
    () => {
      const range = document.createRange();
      range.setStart($('#p').firstChild, 1);
      range.setEnd($('b').firstChild, 2);
      log(`${range}`, range.commonAncestorContainer, range.cloneContents().childNodes);
      getSelection().addRange(range);
      log(`${getSelection()}`, getSelection().rangeCount);
      range.deleteContents();
      range.insertNode(range.createContextualFragment('<u>x</u>'));
      log($('#p').innerHTML);
      range.selectNodeContents($('b'));
      range.surroundContents(document.createElement('i'));
      log($('#p').innerHTML, $('#p').lastChild.splitText(2).wholeText);
    },
  ],
  tables: [
    '<table><tfoot><tr id=f></tfoot><tbody><tr id=a><td><table><tr></table></tbody></table>',
    () => {
      const table = $('table');
      table.createTHead().insertRow().id = 'h';
      table.tBodies[0].insertRow(0).insertCell().textContent = 'x';
      log(
        table.rows,
        $('#a').rowIndex,
        $('#a').sectionRowIndex,
        $('#a').cells[0].cellIndex,
        attempt(() => table.insertRow(9)),
      );
      table.deleteRow(-1);
      log(table.rows.length, document.createElement('table').insertRow().parentNode);
    },
  ],
  'SVG and XPath': [
    '<svg class=c viewBox="0 0 4 5"><rect id=r width=3 /><linearGradient id=g /></svg><ul><li hx-on:click=a>1<li>2</ul>',
    () => {
      const svg = $('svg');
      log(
        svg.className.baseVal,
        svg.viewBox.baseVal.height,
        $('#r').width.baseVal.value,
        $('#r').ownerSVGElement === svg,
        $('#g').tagName,
        `${$('#r')}`,
        svg instanceof SVGElement,
        svg.getElementsByTagName('rect'),
        svg.createSVGPoint().x,
        $('#r') instanceof SVGGraphicsElement,
        $('#r').onclick,
      );
      log(
        document.evaluate('sum(//li)', document).numberValue,
        document.evaluate('//ul/li[2]', document, null, 9).singleNodeValue.textContent,
      );
      log(
        new XPathEvaluator()
          .createExpression('.//*[@*[starts-with(name(), "hx-on:")]]')
          .evaluate(document.body)
          .iterateNext(),
        attempt(() => document.evaluate('//', document)),
      );
    },
  ],
});
