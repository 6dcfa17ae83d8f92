// Preloaded into a process, it writes that process's peak memory, in MiB, to the file PEAK_FILE.
const fs = require('node:fs');

process.on('exit', () => {
  // On Linux, `maxRSS` starts from the parent's.
  const status = fs.existsSync('/proc/self/status') ? fs.readFileSync('/proc/self/status', 'utf8') : '';
  const kib = /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS;
  fs.writeFileSync(process.env.PEAK_FILE, String(kib >> 10));
});
