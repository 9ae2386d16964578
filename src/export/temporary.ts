import fs from 'node:fs';

/** Removes `path` once `use` has ended, or if the process exits first. */
export async function withTemporary<Result>(path: string, use: () => Promise<Result>): Promise<Result> {
  const remove = (): void => {
    try {
      fs.rmSync(path, { recursive: true, force: true });
    } catch {
      // Litter is no reason to fail an export.
    }
  };
  process.once('exit', remove);
  try {
    return await use();
  } finally {
    process.off('exit', remove);
    remove();
  }
}
