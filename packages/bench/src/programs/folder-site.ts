import { folderHandler } from '../sites/folder.js';
import { serveForParent } from '../sites/server.js';

await serveForParent(folderHandler(process.argv[2] ?? '.', false));
