import { locateChromium } from '../../src/render/locate.ts';

/** False where Chromium is not installed. In CI that is a failure. */
export function haveChromium() {
  try {
    return Boolean(locateChromium());
  } catch (error) {
    if (process.env.CI) throw error;
    console.warn(`The tests in a browser are skipped: ${error.message}`);
    return false;
  }
}
