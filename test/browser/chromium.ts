import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export function launchChromium() {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error('No Chromium is on PATH. Install it, or set CHROMIUM to its executable.');
  // No name resolves, so that neither a link nor the browser's own services can leave the machine.
  const args = ['--disable-quic', '--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'];
  return chromium.launch({ executablePath, args });
}
