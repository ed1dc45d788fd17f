import { load } from './load.js';

load('history').start(['history', ...process.argv.slice(2)]);
