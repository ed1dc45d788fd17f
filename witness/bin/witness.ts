import { load } from './load.js';

load().start(process.argv.slice(2));
