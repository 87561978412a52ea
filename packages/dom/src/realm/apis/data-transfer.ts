import { interfaces } from '../dom/idl.js';
import { makeList, staticList } from '../dom/nodes/collections.js';
import type { File } from './blob.js';

export class FileList {}
makeList(FileList);

export const fileList = (files: readonly File[]): FileList => staticList(FileList, files);

const typeOf = (format: string) => format.toLowerCase().replace(/^text$/, 'text/plain');

/** Pages make one to give files to an input, or to carry data between drag events of their own. */
export class DataTransfer {
  readonly #files: File[] = [];
  readonly #data = new Map<string, string>();
  dropEffect = 'none';
  effectAllowed = 'none';
  readonly items = {
    add: (item: File | string, type = '') =>
      void (typeof item === 'string' ? this.setData(type, item) : this.#files.push(item)),
    remove: (index: number) => void this.#files.splice(index, 1),
    clear: () => void this.#files.splice(0),
  };

  get files() {
    return fileList([...this.#files]);
  }
  get types() {
    return [...this.#data.keys(), ...(this.#files.length > 0 ? ['Files'] : [])];
  }
  getData(format: string) {
    return this.#data.get(typeOf(format)) ?? '';
  }
  setData(format: string, data: string) {
    this.#data.set(typeOf(format), `${data}`);
  }
  clearData() {
    this.#data.clear();
  }
  setDragImage() {}
}
interfaces({ FileList, DataTransfer });
