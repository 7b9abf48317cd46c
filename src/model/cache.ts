/** Keeps what can be fetched or worked out again. It never throws, and any entry may be gone at any time. */
export interface Cache {
  /** A copy of what this same build of the program stored under the key, so its shape needs no check. */
  get<Value>(key: string): Promise<Value | undefined>;
  set(key: string, value: unknown): Promise<void>;
}

export const noCache: Cache = { get: async () => undefined, set: async () => {} };
