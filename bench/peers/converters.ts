// How each converter from HTML to Markdown is run: with its own choice of the main content, one file after another.
import { fileURLToPath } from 'node:url';
import { installPeers } from './install.ts';

export type Converter = 'rust' | 'js' | 'defuddle';

const SCRIPT = fileURLToPath(new URL('to-markdown.mjs', import.meta.url));
const PACKAGES = ['mdream@1.7.2', `@mdream/rust-linux-${process.arch}-gnu@1.7.2`, '@mdream/js@1.7.2', 'defuddle@0.19', 'linkedom@0.18'];

/** `files` is a folder, or a JSON file that lists them. */
export function converterCommand(converter: Converter, files: string, out: string): string[] {
  return [process.execPath, SCRIPT, installPeers('markdown', PACKAGES), converter, files, out];
}
