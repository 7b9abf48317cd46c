// Loaded into a measured process, which then reports what it used as it exits. That includes its threads.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { isMainThread } = require('node:worker_threads');

const delays = monitorEventLoopDelay({ resolution: 100 });
delays.enable();

/** On Linux, `maxRSS` starts from that of the parent, and the parent holds the sandbox. */
function peakKilobytes() {
  if (!existsSync('/proc/self/status')) return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
}

process.on('exit', () => {
  if (!isMainThread) return;
  const { user, system } = process.cpuUsage();
  const usage = {
    cpuSeconds: (user + system) / 1e6,
    peakMb: (peakKilobytes() * 1024) / 1e6,
    busySeconds: delays.max / 1e9,
  };
  writeFileSync(process.env.USAGE_FILE, JSON.stringify(usage));
});
