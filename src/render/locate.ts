import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome', 'microsoft-edge'];
/** On macOS and Windows, browsers are not on PATH. */
const APPLICATIONS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['Chromium', 'Google Chrome', 'Microsoft Edge'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  win32: [
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
    'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
  ],
};
const LARGEST_SCRIPT = 16_384;

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Ubuntu's `chromium-browser` is a script that starts a snap, or asks for that to be installed. */
function isSnapStub(file: string): boolean {
  return fs.statSync(file).size < LARGEST_SCRIPT && fs.readFileSync(file, 'latin1').includes('/snap/bin/chromium');
}

export function locateChromium(): string {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const onPath = (command: string): string[] => folders.map((folder) => path.join(folder, command));
  const given = process.env.DRAGLINE_CHROMIUM;
  const candidates = given ? [...onPath(given), given] : [...COMMANDS.flatMap(onPath), ...(APPLICATIONS[process.platform] ?? [])];
  const programs = candidates.filter(isProgram);
  const found = programs.find((file) => given || !isSnapStub(file)) ?? programs[0];
  if (found) return path.resolve(found);
  throw new UsageError(
    given
      ? `DRAGLINE_CHROMIUM is "${given}", which is not a program. Set it to the path of Chromium or Chrome.`
      : '--render needs Chromium or Chrome, and neither is on PATH. Install one (on Debian: apt install chromium), ' +
          'or set DRAGLINE_CHROMIUM to its path.',
  );
}
