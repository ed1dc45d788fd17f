import { load } from './load.js';

load(process.argv[2]).start(process.argv.slice(2));
