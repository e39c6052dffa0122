/** Why a check could not run, and what to do about it. The text is shown, so it never holds a value. */
export class Gap extends Error {
  constructor(
    readonly reason: string,
    readonly remedy: string,
  ) {
    super(`${reason} ${remedy}`);
  }
}

/** The result of `work`, or the gap that stopped it. */
export async function orGap<T>(work: Promise<T>): Promise<T | Gap> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Gap) return error;
    throw error;
  }
}
