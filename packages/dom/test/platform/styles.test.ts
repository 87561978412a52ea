// biome-ignore-all lint/performance/useDomNodeTextContent: innerText is under test
import { probes } from './probe.js';

probes('styles', {
  'inline styles': [
    '<p style="COLOR: #F00; margin: 0 auto; bogus: 1"></p>',
    () => {
      const { style } = $('p');
      log(
        style.color,
        style.marginLeft,
        style.marginTop,
        style.bogus,
        style.top,
        'transition' in style,
        'WebkitTransform' in style,
        'MozFoo' in style,
      );
      style.backgroundColor = 'nope';
      style.outlineColor = 'Teal';
      log(style.backgroundColor, getComputedStyle($('p')).outlineColor);
      style.outlineColor = '';
      style.width = 5;
      style.height = '5px';
      style.opacity = 0.5;
      style.setProperty('--Own', ' x', 'important');
      style.cssFloat = 'left';
      style.backgroundImage = 'url(a.png)';
      log($('p').getAttribute('style'));
      log(style.removeProperty('height'), style.getPropertyPriority('--Own'));
      style.cssText = 'display:none';
      style.display = 'nonsense';
      log(style.length, style[0], style.display);
      style.margin = '1px 2px';
      style.marginTop = '5px';
      log(style.margin);
      style.margin = '';
      style.display = '';
      log($('p').outerHTML);
    },
  ],
  'shorthands in a declaration': [
    '<p></p>',
    () => {
      const { style } = $('p');
      for (const [property, value, ...reads] of [
        ['margin', '0 0 0', 'margin-left'],
        ['flex', '1', 'flex-basis'],
        ['border', '1px solid #F00', 'border-top-color', 'border-width'],
        ['transform', 'translate(0,.5px) rotate(0)'],
        ['transition', 'opacity .3s', 'transition-duration'],
        ['background', 'RED', 'background-color'],
        ['font-family', "'A B',serif"],
        ['padding', 'var(--a) 0', 'padding-top'],
        ['top', '1px; left: 2px'],
        ['width', '-moz-fit-content'],
        ['-webkit-user-select', 'none', 'user-select'],
      ]) {
        style.cssText = '';
        style.setProperty(property, value);
        log(style.cssText, ...reads.map((name) => style.getPropertyValue(name)));
      }
      style.cssText = 'padding: 1px 2px; overflow: hidden';
      style.paddingTop = '';
      style.overflowY = 'auto';
      log(style.cssText, style.length);
    },
  ],
  'transitions and animations': [
    `<style>p{transition:opacity 20ms,width 10ms} .off{opacity:0;width:9px} .in{animation:in 20ms forwards} @keyframes in{to{visibility:hidden}}</style>
    <p>a</p><b>b</b><i>c</i>`,
    async () => {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      $('p').className = 'off';
      const ended = await once($('p'), 'transitionend');
      log(ended.propertyName, ended.elapsedTime, getComputedStyle($('p')).opacity);
      $('b').className = 'in';
      log(
        $('b')
          .getAnimations()
          .map(({ animationName }) => animationName),
      );
      log((await once(document, 'animationend')).animationName, getComputedStyle($('b')).visibility);
      const animation = $('i').animate({ opacity: [1, 0.5] }, { duration: 10, fill: 'forwards' });
      await animation.finished;
      log(getComputedStyle($('i')).opacity);
      animation.cancel();
      log(getComputedStyle($('i')).opacity);
    },
  ],
  'container queries and text widths': [
    '<style>div{container-type:inline-size;width:200px} @container (width<300px){p{display:flex;font-size:10cqw}}</style><div><p>x</p></div>',
    () => {
      log(getComputedStyle($('p')).display, getComputedStyle($('p')).fontSize);
      $('div').style.width = '400px';
      log(getComputedStyle($('p')).display);
      const context = document.createElement('canvas').getContext('2d');
      context.font = 'bold 20px Arial';
      log(Math.abs(context.measureText('Hello there').width - 104) < 3);
    },
  ],
  'the cascade': [
    '<link rel=stylesheet href=/sheet.css><style>:root{--c:#00f;font-size:10px} div{color:var(--c);padding:1em 2rem} #a{display:flex!important} @media (max-width:600px){div{opacity:0}} @layer l{#a{position:fixed}} div{position:relative;transition:opacity .15s ease,top 20ms} #a::before{content:"x"}</style><div id=a style="display:none"><span id=b></span></div><p class=gone></p><p class=deep></p><li hidden></li><math><mtable><mtr><mtd></mtd></mtr></mtable></math>',
    () => {
      const read = (selector, ...names) => log(...names.map((name) => getComputedStyle($(selector))[name]));
      read(
        '#a',
        'display',
        'color',
        'paddingLeft',
        'opacity',
        'position',
        'transitionDuration',
        'fontSize',
        'overflow',
        'backgroundColor',
      );
      read('#b', 'display', 'color', 'visibility');
      read('.gone', 'display');
      read('.deep', 'display');
      for (const tag of ['li', 'mtable', 'mtr', 'mtd']) read(tag, 'display');
      log(
        getComputedStyle($('#b')).getPropertyValue('--c'),
        getComputedStyle($('#a'), '::before').content,
        getComputedStyle(document.createElement('p')).display,
      );
    },
  ],
  'sheets made by script': [
    '<style id=s>a{top:0}</style><p>x</p><div></div>',
    () => {
      const { sheet } = $('#s');
      sheet.insertRule('p { display: none }', 1);
      log(
        sheet.cssRules.length,
        sheet.cssRules[0].cssText,
        getComputedStyle($('p')).display,
        document.styleSheets[0] === sheet,
        attempt(() => sheet.insertRule('p {}', 9)),
      );
      sheet.cssRules[1].style.display = 'grid';
      log(getComputedStyle($('p')).display);
      const own = new CSSStyleSheet();
      own.replaceSync(':host { display: inline-flex } :host > b { display: none }');
      const root = $('div').attachShadow({ mode: 'open' });
      root.innerHTML = '<b></b>';
      root.adoptedStyleSheets = [own];
      log(getComputedStyle($('div')).display, getComputedStyle(root.firstChild).display);
    },
  ],
  'sizes that need no layout': [
    '<div id=a style="width:300px;height:20px;padding:5px;border:1px solid"><p id=b style="margin:0 10px"></p><div id=c style="width:50%;box-sizing:border-box;padding:3px"></div></div><p id=h hidden>x</p>',
    () => {
      log(
        $('#a').offsetWidth,
        $('#a').clientHeight,
        $('#b').offsetWidth,
        $('#c').getBoundingClientRect().width,
        getComputedStyle($('#c')).width,
        document.body.clientWidth,
        document.documentElement.clientHeight,
      );
      log(
        $('#h').offsetHeight,
        $('#h').offsetParent,
        $('#h').getClientRects().length,
        $('#b').offsetParent,
        $('#h').checkVisibility(),
        scrollY,
        $('#a').scrollTop,
      );
    },
  ],
  innerText: [
    '<div id=a> a  <b>b </b> <br> c<p>d</p><span hidden>h</span><ul><li>e<li style="text-transform:uppercase">f</ul><pre> g\n h</pre><table><tr><td>1 <td> 2<tr><td>3</table><script></script><button> x </button> y</div>',
    () => {
      log($('#a').innerText, $('span').innerText);
      $('#a').innerText = 'a\nb';
      log($('#a').innerHTML);
    },
  ],
  'media queries and support': [
    '',
    () => {
      log(
        ...[
          '(min-width: 1000px)',
          '(max-width:600px)',
          'print',
          '(prefers-color-scheme: dark)',
          '(hover: hover) and (400px <= width)',
        ].map((query) => matchMedia(query).matches),
      );
      log(
        CSS.supports('display', 'grid'),
        CSS.supports('(nope: 1)'),
        CSS.supports('selector(:has(a))'),
        CSS.escape('1 a'),
      );
    },
  ],
});
