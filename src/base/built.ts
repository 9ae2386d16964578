import { createRequire } from 'node:module';

/**
 * Loads a package at the moment it is needed, where waiting for `import()` is not possible. Node refuses to do so while the same
 * module is being imported, so a package that shares modules with one that is loaded this way is loaded this way too.
 */
export const requireLazily: NodeJS.Require = createRequire(import.meta.url);

/** The path of a file in dist/, such as a worker or the scanner. It is the same from the sources and from the bundle. */
export function builtFile(name: string): string {
  return requireLazily.resolve(`#dist/${name}`);
}

export const VERSION: string = requireLazily('#package').version;
