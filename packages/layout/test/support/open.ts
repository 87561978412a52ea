import { DEFAULT_LIMITS } from '@lp/base/limits';
import { Layout, type LayoutHost } from '@lp/layout/layout';
import { fontUnits } from '@lp/layout/text/fonts';
import { LiveStyles } from '@lp/web/css/live-styles';
import { parseHtml } from '@lp/web/html/parse';
import type { PageElement } from '@lp/web/read/snapshot';
import { filterElements } from '@lp/web/read/walk';
import { adopt } from '@lp/web/tree/mutate';

export const VIEWPORT = { width: 1280, height: 720 };

type Options = Partial<LayoutHost> & { url?: string; sheetAt?(url: string): string | undefined };

/** A parsed page, with styles and a layout that follow its changes. */
export function open(html: string, { url = 'http://localhost/', sheetAt = () => undefined, ...host }: Options = {}) {
  const document = parseHtml(html, url, DEFAULT_LIMITS);
  const styles = new LiveStyles(document, { viewport: VIEWPORT, sheetAt, fontUnits });
  const layout = new Layout(document, {
    styles,
    viewport: () => VIEWPORT,
    imageSize: () => 'broken',
    updateStyles: () => styles.update(),
    hasContainers: () => styles.hasContainers,
    resizeContainers: (sizeOf) => styles.resizeContainers(sizeOf),
    ...host,
  });
  styles.onRestyle = (element) => layout.restyled(element);
  adopt(document, document);
  document.watchers = [styles.watch, (mutation) => layout.mutated(mutation)];
  const elements = () => filterElements(document, () => true);
  const byId = (id: string) => elements().find(({ attribs }) => attribs.id === id) as PageElement;
  return { document, styles, layout, elements, byId };
}
