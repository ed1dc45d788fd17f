process.argv.splice(2, 0, 'history');
require('./witness.cjs');
