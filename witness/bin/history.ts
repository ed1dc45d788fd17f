import { load } from './load.js';

load().start(['history', ...process.argv.slice(2)]);
