/** A failure whose message names the cause and the remedy, so it is shown without a stack trace. */
export class DraglineError extends Error {
  override readonly name: string = 'DraglineError';
}

/** The caller asked for something that makes no sense: a wrong option, or a file that is not there. */
export class UsageError extends DraglineError {
  override readonly name: string = 'UsageError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || codeOf(error) || error.name : String(error);
}

/** The system's or the database's code for an error, such as `ENOSPC`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}
