import { apps } from './apps.js';
import { beyond } from './beyond.js';
import { forms } from './forms.js';
import { library } from './library.js';
import { navigation } from './navigation.js';
import { reading } from './reading.js';
import { scripts } from './scripts.js';

export const cases = [...navigation, ...forms, ...reading, ...scripts, ...library, ...apps, ...beyond];
