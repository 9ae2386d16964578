/** The server is failing or overloaded, so the same request may succeed later. */
export function isRetryableStatus(status: number): boolean {
  return status >= 500 || status === 429;
}
