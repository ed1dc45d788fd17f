// Preloaded to report the peak resident size, in KiB, on descriptor 3. Linux's rusage would count the parent's too.
const { existsSync, readFileSync, writeSync } = require('node:fs');

process.on('exit', () => {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  writeSync(3, /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? String(process.resourceUsage().maxRSS));
});
