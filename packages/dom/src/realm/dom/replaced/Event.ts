export { Event as default } from '../events/event.js';
