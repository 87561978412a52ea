import { probes } from './probe.js';

probes('events', {
  'phases, options and stopping': [
    '<div id=a><p id=b></p></div>',
    () => {
      const note = (name) => (event) =>
        log(name, event.eventPhase, event.currentTarget === window || event.currentTarget);
      const [gone, controller] = [note('gone'), new AbortController()];
      $('#b').addEventListener('x', note('bubble'));
      $('#b').addEventListener('x', note('capture'), true);
      $('#a').addEventListener('x', () => $('#a').removeEventListener('x', gone));
      $('#a').addEventListener('x', gone);
      $('#a').addEventListener('x', { handleEvent: note('once') }, { once: true });
      $('#a').addEventListener('x', (event) => event.preventDefault(), { passive: true });
      addEventListener('x', note('window'), { signal: controller.signal });
      const event = new CustomEvent('x', { bubbles: true, cancelable: true, detail: 0 });
      log($('#b').dispatchEvent(event), event.detail, event.target, event.currentTarget, event.isTrusted);
      controller.abort();
      $('#b').dispatchEvent(event);
    },
  ],
  'a listener that throws': [
    '<p></p>',
    () => {
      window.onerror = (message) => {
        log(message);
        return true;
      };
      $('p').addEventListener('x', () => {
        throw new TypeError('no');
      });
      $('p').addEventListener('x', () => log('next', window.event.type));
      $('p').dispatchEvent(new Event('x'));
    },
  ],
  handlers: [
    '<form><input name=q value=v><a id=a href="/echo" onclick="log(this, event.type, title, typeof remove); return false" title=t>a</a><button type=button onclick="log(q.value, form)"></button></form>',
    () => {
      window.remove = 1;
      $('#a').addEventListener('click', (event) => log(event.defaultPrevented));
      $('#a').click();
      $('button').click();
      $('#a').onclick = function () {
        log('property', this);
        return false;
      };
      $('#a').click();
      $('#a').setAttribute('onclick', 'log("again"); return false');
      $('#a').click();
      $('#a').removeAttribute('onclick');
      log($('#a').onclick);
      document.body.onhashchange = log;
      log(window.onhashchange === log, 'ontouchstart' in window, 'oninput' in document);
    },
  ],
  'through shadow trees': [
    '<div id=h><i id=light></i></div>',
    () => {
      const root = $('#h').attachShadow({ mode: 'open' });
      root.innerHTML = '<p id=in><slot id=s></slot></p>';
      for (const target of [root, $('#h'), document])
        target.addEventListener('x', (event) => log(event.currentTarget, event.target, event.composedPath().length));
      for (const [target, composed] of [
        [root.firstChild, true],
        [root.firstChild, false],
        [$('#light'), false],
      ])
        target.dispatchEvent(new Event('x', { bubbles: true, composed }));
    },
  ],
  'event classes': [
    '',
    () => {
      const mouse = document.createEvent('MouseEvents');
      mouse.initMouseEvent('click', true, true, window, 1, 2, 3, 4, 5, true, false, false, false, 1, null);
      log(
        mouse.type,
        mouse.clientY,
        mouse.which,
        mouse.getModifierState('Control'),
        `${mouse}`,
        new KeyboardEvent('k', { key: 'a' }).key,
        new PointerEvent('p') instanceof UIEvent,
      );
      const custom = document.createEvent('CustomEvent');
      custom.initCustomEvent('c', true, false, 7);
      log(
        custom.detail,
        attempt(() => document.createEvent('TouchEvent')),
        'submitter' in SubmitEvent.prototype,
      );
      class Own extends EventTarget {}
      const own = new Own();
      own.addEventListener('e', (event) => log(event.target === own));
      own.dispatchEvent(new Event('e'));
    },
  ],
  'a click and a move': [
    '<div id=d><button id=a>a</button><input id=b></div>',
    () =>
      watch(
        'pointerover pointerenter mouseover mouseenter mouseout mouseleave pointerdown mousedown focus focusin blur pointerup mouseup click',
        'detail button buttons isTrusted',
      ),
    async (page) => {
      await page.click('#a');
      await page.click('#b');
    },
  ],
  'a click lands on what fills the element': [
    '<span id=w><input type=checkbox id=c></span><button id=b><b id=t>x</b></button><button id=n><i style="pointer-events:none">x</i></button>',
    () => watch('click'),
    async (page) => {
      for (const target of ['#w', '#b', '#n']) await page.click(target);
    },
  ],
  'microtasks run between the listeners of a real click': [
    '<button>a</button>',
    () => {
      for (const n of [1, 2])
        $('button').addEventListener('click', () => {
          log('listener', n);
          queueMicrotask(() => log('microtask', n));
        });
      $('button').click();
    },
    (page) => page.click('button'),
  ],
  'typing and Enter': [
    '<form onsubmit="return false"><input id=q value=old maxlength=4><button id=go>go</button></form>',
    () => {
      watch(
        'keydown keypress beforeinput input change keyup submit click',
        'key code keyCode charCode inputType data submitter',
      );
      $('#q').onkeyup = (event) => log(event.target.value);
    },
    async (page) => {
      await page.fill('#q', 'new');
      for (const key of ['Shift+KeyA', 'b', 'ArrowLeft', 'Backspace', 'Enter']) await page.press('#q', key);
      await page.fill('#q', '');
    },
  ],
  'change also comes when a script formats what was typed': [
    '<input>',
    () => {
      $('input').oninput = ({ target }) => {
        target.value = target.value.toUpperCase();
      };
      watch('change');
    },
    async (page) => {
      await page.fill('input', 'a');
      await page.press('input', 'Enter');
    },
  ],
  'change comes with blur, and Tab moves on': [
    '<input id=a><input hidden><input disabled><a id=l href=#>l</a><textarea id=t></textarea><button id=z tabindex=1></button>',
    () => watch('change focus blur input', 'relatedTarget inputType'),
    async (page) => {
      await page.fill('#a', 'x');
      for (const key of ['Tab', 'Tab', 'Enter', 'Shift+Tab']) await page.press(null, key);
    },
  ],
  'labels, boxes and radios': [
    '<label id=l><input type=checkbox id=c> <span>x</span></label><input type=radio name=r id=r1 checked><input type=radio name=r id=r2><input type=checkbox id=no onclick="log(checked); return false">',
    () => {
      watch('click input change');
      $('#r2').click();
      $('#r2').click();
      $('#no').click();
      log($('#r1').checked, $('#no').checked);
    },
    async (page) => {
      await page.click('span');
      await page.press('#c', 'Space');
      await page.press('#r2', 'ArrowUp');
    },
  ],
  'selects, dates and files': [
    '<select><option>a<option>b<option>c</select><input type=date id=d><input type=file id=f>',
    () => {
      document.addEventListener('change', async ({ target }) => {
        log(target.value);
        for (const file of target.files ?? []) log(file.name, file.type, await file.text());
      });
      watch('input');
    },
    async (page) => {
      await page.selectOption('select', 'b');
      await page.press('select', 'ArrowDown');
      await page.fill('#d', '2020-02-03');
      await page.upload('#f', [{ name: 'a.txt', type: 'text/plain', bytes: new TextEncoder().encode('hi') }]);
    },
  ],
  'details, dialogs and popovers': [
    '<details><summary>s</summary>x</details><button id=o onclick="$(`dialog`).showModal()">o</button><dialog><form method=dialog><button id=ok value=yes>k</button></form></dialog><button id=p popovertarget=m>p</button><div id=m popover>m</div>',
    () => {
      watch('cancel focus');
      for (const element of [$('details'), $('#m')]) element.ontoggle = (event) => log(element, event.newState);
      $('dialog').onclose = () => log('closed', $('dialog').returnValue);
    },
    async (page) => {
      for (const target of ['summary', '#o', '#ok', '#p']) {
        await page.click(target);
        await page.evaluate('tick()');
      }
      await page.press(null, 'Escape');
      await page.evaluate('tick()');
    },
  ],
  'what takes focus': [
    '<style>.h{display:none}</style><div id=a></div><div id=b tabindex=-1></div><input id=c class=h><a id=d>x</a><p id=e contenteditable></p><div inert><input id=f></div>',
    () => {
      for (const id of 'abcdef') {
        document.getElementById(id).focus();
        log(document.activeElement);
      }
      $('#e').remove();
      log(document.activeElement);
    },
  ],
  'transitions and animations end': [
    '<style>#t{transition:opacity 20ms}#t.on{opacity:0}#a.on{animation:k 20ms}@keyframes k{to{opacity:0}}</style><p id=t>t</p><p id=a>a</p>',
    async () => {
      void $('#t').offsetWidth;
      $('#t').className = 'on';
      log((await once($('#t'), 'transitionend')).propertyName);
      $('#a').className = 'on';
      log((await once(document, 'animationend')).animationName);
      log((await $('#a').animate({ opacity: [0, 1] }, 10).finished).playState);
    },
  ],
  images: [
    '<img id=a src="/pixel.gif" onload="window.loaded = true">',
    async () => {
      const image = new Image();
      image.src = '/none.gif';
      log((await once(image, 'error')).type);
      image.src = '/pixel.gif';
      await once(image, 'load');
      await tick();
      log(image.complete, window.loaded);
      const broken = new Image();
      broken.src = '/gone.gif';
      document.body.addEventListener('error', () => {}, true);
      document.body.append(broken);
      await new Promise((resolve) => document.addEventListener('error', resolve, true));
      log(broken.naturalWidth);
    },
  ],
});
