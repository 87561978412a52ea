import { InsertionMode, Parser, html as spec, Token, type TreeAdapterTypeMap } from 'parse5';
import { FastTokenizer } from './tokenizer.js';

const { HR, INPUT, OBJECT, OPTGROUP, OPTION, SELECT } = spec.TAG_ID;

/** Chromium's parser makes an element that would lie deeper than this a sibling of its parent. */
const DEEPEST_NESTING = 512;

/**
 * parse5's `Parser`, for any tree adapter, with a faster tokenizer. Its tree is parse5's, but for two things that
 * Chromium does otherwise: it bounds nesting, and it keeps any markup inside a `select`, as the standard now does.
 */
export class FastParser<T extends TreeAdapterTypeMap> extends Parser<T> {
  private deepest = DEEPEST_NESTING;
  private modeAtSelect = InsertionMode.IN_BODY;

  constructor(...args: ConstructorParameters<typeof Parser<T>>) {
    super(...args);
    if (this.options.sourceCodeLocationInfo) return;
    const { inForeignNode } = this.tokenizer;
    this.tokenizer = new FastTokenizer(this);
    this.tokenizer.inForeignNode = inForeignNode;
  }

  private boundedParent(parent: T['parentNode'], deepest: number): T['parentNode'] {
    const isTooDeep = this.openElements.depth > deepest && parent === this.openElements.current;
    return (isTooDeep && this.treeAdapter.getParentNode(parent)) || parent;
  }

  override _getInsertionLocation(): ReturnType<Parser<T>['_getInsertionLocation']> {
    const location = super._getInsertionLocation();
    location.parent = this.boundedParent(location.parent, this.deepest);
    return location;
  }

  /** What can have no children may lie one level deeper. */
  override _appendElement(token: Token.TagToken, namespace: spec.NS): void {
    this.deepest = DEEPEST_NESTING + 1;
    super._appendElement(token, namespace);
    this.deepest = DEEPEST_NESTING;
  }

  override _appendCommentNode(token: Token.CommentToken, parent: T['parentNode']): void {
    super._appendCommentNode(token, this.boundedParent(parent, DEEPEST_NESTING + 1));
  }

  /** A `select` now bounds scopes as an `object` does, so it goes on the stack as one. */
  override _insertElement(token: Token.TagToken, namespace: spec.NS): void {
    const isSelect = token.tagID === SELECT && namespace === spec.NS.HTML;
    if (isSelect) this.modeAtSelect = this.insertionMode;
    super._insertElement(isSelect ? { ...token, tagID: OBJECT } : token, namespace);
  }

  private hasSelectInScope(): boolean {
    const { openElements } = this;
    const topmost = openElements.items[openElements.indexOfTopmost(OBJECT)];
    return (
      topmost !== undefined && this.treeAdapter.getTagName(topmost) === 'select' && openElements.hasInScope(OBJECT)
    );
  }

  /** Closes what the tag ends inside a `select`, and says whether the tag is still to be processed. */
  private closeInSelect(token: Token.TagToken): boolean {
    const { openElements } = this;
    const { tagID } = token;
    if (tagID === OPTION) openElements.generateImpliedEndTagsWithExclusion(OPTGROUP);
    else if (tagID === OPTGROUP || tagID === HR) {
      if (tagID === HR && openElements.hasInButtonScope(spec.TAG_ID.P)) this._closePElement();
      openElements.generateImpliedEndTags();
    } else if (!this.isHiddenInputInTable(token)) openElements.popUntilTagNamePopped(OBJECT);
    return tagID !== SELECT;
  }

  private isHiddenInputInTable(token: Token.TagToken): boolean {
    const inTable = [InsertionMode.IN_TABLE, InsertionMode.IN_TABLE_BODY, InsertionMode.IN_ROW].includes(
      this.insertionMode,
    );
    return inTable && token.tagID === INPUT && Token.getTokenAttr(token, 'type')?.toLowerCase() === 'hidden';
  }

  override _startTagOutsideForeignContent(token: Token.TagToken): void {
    const { tagID } = token;
    const mayClose = tagID === OPTION || tagID === OPTGROUP || tagID === HR || tagID === INPUT || tagID === SELECT;
    if (mayClose && this.hasSelectInScope() && !this.closeInSelect(token)) return;
    super._startTagOutsideForeignContent(token);
    if (tagID === SELECT) this.leaveSelectMode(this.modeAtSelect);
  }

  override _endTagOutsideForeignContent(token: Token.TagToken): void {
    const { tagID } = token;
    if ((tagID !== SELECT && tagID !== OBJECT) || !this.hasSelectInScope()) super._endTagOutsideForeignContent(token);
    else if (tagID === SELECT) this.openElements.popUntilTagNamePopped(OBJECT);
  }

  override _resetInsertionMode(): void {
    super._resetInsertionMode();
    this.leaveSelectMode(InsertionMode.IN_BODY);
  }

  private leaveSelectMode(mode: InsertionMode): void {
    if (this.insertionMode === InsertionMode.IN_SELECT || this.insertionMode === InsertionMode.IN_SELECT_IN_TABLE)
      this.insertionMode = mode;
  }
}
