// The styles that Chromium gives elements, as the HTML standard's chapter on rendering describes them.

const TEXT_FIELD = 'padding: 1px 2px; border: 2px inset #767676; background-color: Field; cursor: text';
const BUTTON = `padding: 1px 6px; border: 2px outset ButtonBorder; background-color: ButtonFace; box-sizing: border-box;
  text-align: center; cursor: default`;
const BARE = 'padding: 0; border: initial; background-color: initial; cursor: default';
const FLOATING =
  'width: fit-content; height: fit-content; margin: auto; border: solid; color: CanvasText; background-color: Canvas';
const LISTS = ':is(ul, ol, menu, dir)';

export const HTML_SHEET = `
area, base, basefont, datalist, head, link, meta, noembed, noframes, param, rp, script, style, template, title { display: none }
html, body, frame, frameset, optgroup, option, fieldset, details, dialog { display: block }
address, article, aside, blockquote, center, dd, dir, div, dl, dt, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6,
header, hgroup, hr, legend, listing, main, menu, nav, ol, p, plaintext, pre, search, section, summary, ul, xmp {
  display: block; unicode-bidi: isolate
}
slot { display: contents }
body { margin: 8px }
p, dl, ul, ol, menu, dir { margin-block: 1em }
blockquote, figure { margin: 1em 40px }
dd { margin-inline-start: 40px }
center { text-align: -webkit-center }
hr { margin: .5em auto; border: 1px inset; color: gray; overflow: hidden }
h1, h2, h3, h4, h5, h6 { font-weight: bold }
h1 { font-size: 2em; margin-block: .67em }
h2 { font-size: 1.5em; margin-block: .83em }
h3 { font-size: 1.17em; margin-block: 1em }
h4 { margin-block: 1.33em }
h5 { font-size: .83em; margin-block: 1.67em }
h6 { font-size: .67em; margin-block: 2.33em }
listing, plaintext, pre, xmp { white-space: pre; margin-block: 1em }
listing, plaintext, pre, xmp, code, kbd, samp, tt { font-family: monospace }
address, cite, dfn, em, i, var { font-style: italic }
b, strong { font-weight: bolder }
big { font-size: larger }
small, sub, sup { font-size: smaller }
sub { vertical-align: sub }
sup { vertical-align: super }
u, ins { text-decoration-line: underline }
s, strike, del { text-decoration-line: line-through }
abbr[title], acronym[title] { text-decoration-line: underline; text-decoration-style: dotted }
mark { background-color: Mark; color: MarkText }
nobr { white-space: nowrap }
q::before { content: open-quote }
q::after { content: close-quote }
ruby { display: ruby }
rt { line-height: normal }
ruby > rt { display: ruby-text; font-size: 50%; text-align: start }
ruby, rt { text-indent: 0 }
a[href], area[href] { color: LinkText; text-decoration-line: underline; cursor: pointer }
bdi, output, [dir] { unicode-bidi: isolate }
bdo, bdo[dir] { unicode-bidi: isolate-override }
[dir=auto i]:dir(rtl), bdi:dir(rtl) { direction: rtl }
[dir=auto i]:dir(ltr) { direction: ltr }

li { display: list-item; unicode-bidi: isolate }
ul, ol, menu, dir { padding-inline-start: 40px; list-style-type: disc }
ol { list-style-type: decimal }
${LISTS} ul, ${LISTS} ol, ${LISTS} menu, ${LISTS} dir, ${LISTS} dl, dl dl, dl ul, dl ol { margin-block: 0 }
${LISTS} ul, ${LISTS} menu, ${LISTS} dir { list-style-type: circle }
${LISTS} ${LISTS} ul, ${LISTS} ${LISTS} menu, ${LISTS} ${LISTS} dir { list-style-type: square }
details > summary:first-of-type { display: list-item; counter-increment: list-item 0; list-style: disclosure-closed inside }
details[open] > summary:first-of-type { list-style-type: disclosure-open }

table { display: table; box-sizing: border-box; border-collapse: separate; border-spacing: 2px; text-indent: 0 }
caption { display: table-caption; text-align: -webkit-center }
colgroup { display: table-column-group }
col { display: table-column }
thead { display: table-header-group }
tbody { display: table-row-group }
tfoot { display: table-footer-group }
tr { display: table-row }
td, th { display: table-cell; padding: 1px }
th { font-weight: bold; text-align: -internal-center }
thead, tbody, tfoot, table > tr { vertical-align: middle }
tr, td, th { vertical-align: inherit }
thead, tbody, tfoot, tr { border-color: inherit }
table, caption, colgroup, col, thead, tbody, tfoot, tr, td, th { unicode-bidi: isolate }

img, video, canvas { overflow: clip }
iframe, embed, object { overflow: clip !important }
iframe { border: 2px inset }
video { object-fit: contain }
audio { width: 300px; height: 54px }
audio:not([controls]) { display: none !important }
marquee { display: inline-block; width: stretch; overflow: hidden; white-space: nowrap }
meter, progress { display: inline-block; box-sizing: border-box; height: 1em; vertical-align: -.2em; appearance: auto }
meter { width: 5em }
progress { width: 10em }

label { cursor: default }
legend { padding-inline: 2px }
fieldset { margin-inline: 2px; padding: .35em .75em .625em; border: 2px groove #efefef; min-width: min-content }
input, textarea, select, button {
  display: inline-block; font: 13.333333px Arial; color: FieldText; letter-spacing: normal; word-spacing: normal;
  text-transform: none; text-indent: 0; text-align: start; appearance: auto
}
input { ${TEXT_FIELD}; overflow: clip !important }
input[type=hidden i] { display: none !important; ${BARE}; appearance: none }
input[type=search i] { box-sizing: border-box }
input[type=date i], input[type=time i], input[type=month i], input[type=week i], input[type=datetime-local i] {
  font-family: monospace; padding: 0; padding-inline-start: 1px; cursor: default
}
button, input[type=button i], input[type=submit i], input[type=reset i] { ${BUTTON} }
input[type=button i], input[type=submit i], input[type=reset i] { white-space: pre; user-select: none }
input[type=checkbox i], input[type=radio i] { ${BARE}; box-sizing: border-box; margin: 3px 3px 3px 4px; overflow: visible !important }
input[type=radio i] { margin: 3px 3px 0 5px; border-radius: 50% }
input[type=range i] { padding: 0; border: initial; margin: 2px; color: #9d968e; cursor: default; overflow: visible !important }
input[type=file i] { ${BARE}; appearance: none; white-space: pre; text-overflow: ellipsis; align-items: baseline; color: inherit }
input[type=image i] { ${BARE}; appearance: none; cursor: pointer }
input[type=color i] { width: 50px; height: 27px; box-sizing: border-box; border: 1px solid ButtonBorder; background-color: ButtonFace; cursor: default }
textarea {
  font-family: monospace; padding: 2px; border: 1px solid #767676; background-color: Field; cursor: text;
  white-space: pre-wrap; overflow-wrap: break-word; overflow: auto; resize: both
}
select {
  box-sizing: border-box; border: 1px solid #767676; background-color: ButtonFace; white-space: pre; align-items: center; cursor: default;
  overflow: clip
}
select[multiple]:not([size="1"]), select[size]:not([size="0"], [size="1"]) {
  overflow: hidden scroll; vertical-align: text-bottom; white-space: nowrap; background-color: Field;
  align-items: flex-start; border-radius: 2px
}
option { white-space: nowrap; font-weight: normal; min-height: 1.2em; padding: 0 2px 1px }
optgroup option { padding-inline-start: 20px }
optgroup { font-weight: bolder }
input:disabled, textarea:disabled { cursor: default }

dialog { ${FLOATING}; position: absolute; inset-inline: 0; padding: 1em }
dialog:not([open]) { display: none }
dialog:modal {
  position: fixed; inset-block: 0; overflow: auto; visibility: visible;
  max-width: calc(100% - 2em - 6px); max-height: calc(100% - 2em - 6px)
}
[popover] { ${FLOATING}; position: fixed; inset: 0; padding: .25em; overflow: auto }
[popover]:not(:popover-open):not(dialog[open]) { display: none }
dialog[popover]:popover-open { display: block }
dialog::backdrop, [popover]::backdrop { display: block; position: fixed; inset: 0 }
[popover]:popover-open::backdrop { pointer-events: none !important }
[inert] { interactivity: inert }
`;

/** What quirks mode adds. */
export const QUIRKS_SHEET = `
table { font-weight: initial; font-style: initial; font-size: initial; line-height: initial; white-space: initial; text-align: initial }
form { margin-bottom: 1em }
input:not([type=image i]), textarea { box-sizing: border-box }
li { list-style-position: inside }
${LISTS} li { list-style-position: unset }
`;

const MATH_PARTS =
  'maction, merror, mfrac, mi, mmultiscripts, mn, mo, mover, mpadded, mphantom, mprescripts, mroot, mrow, ms, mspace, msqrt, mstyle, msub, msubsup, msup, mtext, munder, munderover, semantics';

/** For SVG and MathML. */
export const FOREIGN_SHEET = `
svg:not(:root), symbol, image, marker, pattern, foreignObject { overflow: hidden }
text, foreignObject { display: block }
text { white-space: nowrap }
a:any-link { cursor: pointer }
math { display: math }
math[display=block i], ${MATH_PARTS} { display: block math }
mtable { display: table }
mtr { display: table-row }
mtd { display: table-cell }
`;
