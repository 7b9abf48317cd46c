import { hasReason } from '../../services/linear/failures.js';

interface Named {
  id: string;
  name: string;
}

interface NameStore {
  list(): Promise<readonly Named[]>;
  /** Answers with the new id. */
  make(name: string): Promise<string>;
}

/** Labels or milestones by name, in which Linear ignores letter case. A missing one is made when first needed. */
export class NameIndex {
  readonly #entries = new Map<string, Named>();
  readonly #store: NameStore;

  constructor(known: readonly Named[], store: NameStore) {
    this.#store = store;
    this.#learn(known);
  }

  find(name: string): Named | undefined {
    return this.#entries.get(name.toLowerCase());
  }

  async idOf(name: string): Promise<string> {
    const known = this.find(name);
    if (known) return known.id;
    try {
      const id = await this.#store.make(name);
      this.#learn([{ id, name }]);
      return id;
    } catch (error) {
      // Another project of the team may have made it a moment ago.
      if (hasReason(error, 'taken')) this.#learn(await this.#store.list());
      const found = this.find(name);
      if (!found) throw error;
      return found.id;
    }
  }

  #learn(entries: readonly Named[]): void {
    for (const entry of entries) this.#entries.set(entry.name.toLowerCase(), entry);
  }
}
